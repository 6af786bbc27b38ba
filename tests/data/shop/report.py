import pandas as pd
from helpers import load, rows_with, save


def with_total(df):
    return df.assign(total=df["amount"] + df["fee"])


def main():
    priced = load("out/priced.csv").pipe(with_total)
    limit = 250
    out = pd.DataFrame()
    for customer in sorted(priced["customer"].unique()):
        mine = rows_with(priced, "customer", customer)
        line = {"customer": customer, "spent": round(mine["total"].sum(), 2), "big": len(mine.query("total > @limit"))}
        out = pd.concat([out, pd.DataFrame([line])], ignore_index=True)
    save(out, "customers.csv")

    heaviest = 0
    for order in priced.itertuples():
        heaviest = max(heaviest, order.kg)
    months = priced.groupby("month")["total"].sum()
    save(months.rolling(3, min_periods=1).mean().round(2).reset_index().assign(heaviest=heaviest), "months.csv")


main()
