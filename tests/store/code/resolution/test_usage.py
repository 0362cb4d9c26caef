from store.code.languages.registry import extract, load_language
from store.code.resolution.usage import offers_named, usage_of

SOURCE = b"""
class Cart:
    total = 0
    def save(self): self.inner.save()
class Order:
    class Cart: pass
    def total(self): pass
def save(): pass
"""


def test_the_offers_of_one_name_are_those_that_a_change_is_judged_by():
    facts = extract("python", SOURCE)
    offers = usage_of(facts, load_language("python").inference).offers
    assert [each.role for each in offers["total"]] == ["data", "method"]
    assert {name: offers_named(facts, name) for name in offers} == offers
    assert offers_named(facts, "absent") == []
