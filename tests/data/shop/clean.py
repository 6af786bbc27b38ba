import pandas as pd
from helpers import load, save

raw = load("data/orders.csv")
backup = raw.copy()
raw["customer"] = raw["customer"].str.strip().str.upper()
raw["paid"] = raw.apply(lambda r: r["status"].lower() == "paid" and r["qty"] > 0, axis=1)
raw["month"] = pd.to_datetime(raw["placed"]).dt.month

kept = []
for _, row in raw.iterrows():
    if row["paid"]:
        kept.append({"order": row["order"], "month": row["month"], "customer": row["customer"],
                     "sku": row["sku"], "qty": row["qty"]})
save(pd.DataFrame(kept), "orders.csv")
