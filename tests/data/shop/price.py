from helpers import load, rows_with, save


class Pricer:
    def __init__(self):
        self.orders = load("out/orders.csv")
        self.products = load("data/products.csv").set_index("sku")
        self.customers = load("data/customers.csv")

    def amounts(self):
        df = self.orders
        df["amount"] = 0.0
        df["kg"] = 0
        for i in range(len(df)):
            sku = df.loc[i, "sku"]
            df.at[i, "amount"] = round(self.products.loc[sku, "price"] * df.loc[i, "qty"], 2)
            df.at[i, "kg"] = self.products.at[sku, "weight"] * df.at[i, "qty"]

    def shipping(self):
        region = {c: rows_with(self.customers, "customer", c)["region"].iloc[0] for c in self.orders.customer.unique()}
        self.orders["region"] = self.orders["customer"].map(region)
        both = self.orders.merge(load("data/rates.csv"), on="region")
        return both[(both.kg >= both.from_kg) & (both.kg < both.to_kg)].drop(columns=["from_kg", "to_kg"])


p = Pricer()
p.amounts()
save(p.shipping(), "priced.csv")
