import pandas as pd
from helpers import load, save

raw = load("data/orders.csv", usecols=["order", "placed", "customer", "sku", "qty", "status"])
raw["customer"] = raw["customer"].str.strip().str.upper()
raw["paid"] = (raw["status"].str.lower() == "paid") & (raw["qty"] > 0)
raw["month"] = pd.to_datetime(raw["placed"]).dt.month

save(raw.loc[raw["paid"], ["order", "month", "customer", "sku", "qty"]], "orders.csv")
