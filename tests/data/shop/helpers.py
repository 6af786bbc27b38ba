import os
import pandas as pd


def load(name, **kw):
    return pd.read_csv(name, **kw)


def save(df, name):
    os.makedirs("out", exist_ok=True)
    df.to_csv("out/" + name, index=False)


def rows_with(df, col, value):
    return df[df[col] == value]
