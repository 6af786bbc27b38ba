import pandas as pd
from helpers import load, rows_with, save


def with_total(df):
    return df.assign(total=df["amount"] + df["fee"])


def main():
    priced = load("out/priced.csv").pipe(with_total)
    limit = 250
    totals = priced.assign(big=priced["total"] > limit).groupby("customer")
    out = totals.agg(spent=("total", "sum"), big=("big", "sum")).round(2).reset_index()
    save(out, "customers.csv")

    heaviest = priced["kg"].max()
    months = priced.groupby("month")["total"].sum()
    save(months.rolling(3, min_periods=1).mean().round(2).reset_index().assign(heaviest=heaviest), "months.csv")


main()
