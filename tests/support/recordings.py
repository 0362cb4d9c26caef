"""A small shop with a history, and sessions on it that were written for these tests."""

import json

from tests.support.projects import commit, make_project, write_files

SHOP = """
--- shop/__init__.py
--- shop/cart.py
from shop.discounts import apply_coupon
from shop.tax import add_tax


class Cart:
    def __init__(self, prices):
        self.prices = prices

    def total(self, coupon):
        return apply_coupon(sum(self.prices), coupon)

    def gross(self):
        return add_tax(sum(self.prices))
--- shop/discounts.py
def apply_coupon(amount, coupon):
    \"""Takes a coupon's percentage off an amount.\"""
    return amount - amount * coupon.percent // 100
--- shop/tax.py
def add_tax(amount):
    return amount * 1.2
--- shop/receipts.py
def print_receipt(lines):
    return render("receipt.html", lines)
--- shop/shipping.py
def parcel_weight(items):
    return sum(item.weight for item in items)
--- templates/receipt.html
<ul>{% for line in lines %}<li>{{ line }}</li>{% endfor %}</ul>
--- tests/test_cart.py
from shop.cart import Cart


def test_total():
    assert Cart([]).total(None) == 0
--- tests/test_shipping.py
from shop.shipping import parcel_weight


def test_weight():
    assert parcel_weight([]) == 0
"""

TASK = "Cart.total is a cent too high\nThe total of a cart comes out one cent too high when the customer has a voucher."
EVENTS = [
    {"step": 0, "kind": "search", "query": "def total", "path": "shop", "hits": ["shop/cart.py"]},
    {"step": 1, "kind": "read", "path": "shop/cart.py", "lines": [9, 10], "exists": True},
    {"step": 2, "kind": "edit", "path": "try_it.py", "exists": False},
    {"step": 3, "kind": "read", "path": "shop/discounts.py", "exists": True},
    {"step": 4, "kind": "edit", "path": "shop/discounts.py", "exists": True},
    {"step": 5, "kind": "read", "path": "tests/test_cart.py", "exists": True},
    {"step": 6, "kind": "run", "command": "pytest tests/test_cart.py"},
]


def make_shop(root):
    """Returns the project and its head. The receipt's code and template have always changed together."""
    project = make_project(root, SHOP)
    for number in range(3):
        for path in ("shop/receipts.py", "templates/receipt.html"):
            with open(project.absolute(path), "a", encoding="utf-8") as file:
                file.write(f"# {number}\n")
        head = commit(root, "Tidy the printed receipt")
    return project, head


def add_future(root):
    """Commits that would give the answer away, if a replay of the earlier head could see them."""
    for number in range(3):
        write_files(
            root, f"--- shop/cart.py\n# {number}\n--- shop/shipping.py\ndef total_cent_voucher{number}(): ...\n"
        )
        commit(root, "Cart.total is a cent too high")


def session(head, **changes):
    record = {"id": "own/cent", "instance_id": "cent", "agent": "scripted", "repo": "own/shop", "base_commit": head}
    return record | {"task": TASK, "gold_files": ["shop/discounts.py"], "events": EVENTS} | changes


def write_sessions(path, *sessions):
    path.write_text("".join(json.dumps(each) + "\n" for each in sessions), encoding="utf-8")
    return path
