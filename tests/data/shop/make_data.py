"""Writes made-up orders. Usage: python make_data.py [ORDERS]"""
import csv, os, random, sys

random.seed(7)
orders = int(sys.argv[1]) if len(sys.argv) > 1 else 12000
os.makedirs("data", exist_ok=True)


def save(name, header, rows):
    with open("data/" + name, "w", newline="") as f:
        csv.writer(f).writerows([header, *rows])


save("customers.csv", ["customer", "region", "tier"],
     [["C%04d" % n, random.choice(["north", "south", "east", "west"]), random.randint(1, 3)] for n in range(300)])
save("products.csv", ["sku", "price", "weight", "blurb"],
     [["P%03d" % n, random.randint(100, 9000) / 100, random.randint(1, 40), "item %d " % n * 8] for n in range(150)])
save("rates.csv", ["region", "from_kg", "to_kg", "fee"],
     [[region, kg, kg + 10, 2 + kg // 10] for region in ["north", "south", "east", "west"] for kg in range(0, 250, 10)])
save("orders.csv", ["order", "placed", "customer", "sku", "qty", "status", "agent", "note"],
     [[n, "2026-%02d-%02d" % (random.randint(1, 12), random.randint(1, 28)),
       random.choice([" c%04d", "C%04d ", "C%04d"]) % random.randrange(300), "P%03d" % random.randrange(150),
       random.randint(0, 6), random.choice(["paid", "paid", "paid", "PAID", "void"]),
       "Mozilla/5.0 build %d" % random.randrange(10**6), "leave at door %d" % n] for n in range(orders)])
