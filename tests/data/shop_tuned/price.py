from helpers import load, rows_with, save


class Pricer:
    def __init__(self):
        self.orders = load("out/orders.csv")
        self.products = load("data/products.csv").set_index("sku")
        self.customers = load("data/customers.csv")

    def amounts(self):
        df = self.orders
        df["amount"] = (df["sku"].map(self.products["price"]) * df["qty"]).round(2)
        df["kg"] = df["sku"].map(self.products["weight"]) * df["qty"]

    def shipping(self):
        region = self.customers.set_index("customer")["region"]
        self.orders["region"] = self.orders["customer"].map(region)
        both = self.orders.assign(from_kg=self.orders.kg // 10 * 10).merge(load("data/rates.csv"), on=["region", "from_kg"])
        return both.drop(columns=["from_kg", "to_kg"])


p = Pricer()
p.amounts()
save(p.shipping(), "priced.csv")
