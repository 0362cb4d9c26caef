"""Scripts what the demo's agent does on the sample shop. All that we say to it is worked out as it runs."""

import subprocess
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

from sidecar.demo.stand_in import stand_in
from store.git import git_program

REQUEST = "Charge tax at the rate of the customer's country. Never change the rates in TAX_RATES."
TESTS = "-m unittest tests.test_cart"

Show = Callable[[str, str], None]
"""Takes what happened, and what the agent was told by us."""


async def play(folder: Path, show: Show) -> None:
    root = _lay_out_sample(folder / "shop")
    async with stand_in(root, folder / "state") as agent:
        agent.start("startup")
        show(f"The user: {REQUEST}", agent.prompt(REQUEST))
        show("The agent calls understand(with_tax)", await agent.ask("understand", symbol="with_tax"))
        show("It reads shop/pricing.py", agent.read("shop/pricing.py"))
        show("It adds a parameter to with_tax", agent.edit("shop/pricing.py", "(cents):", "(cents, country):"))
        show("It uses the parameter", agent.edit("shop/pricing.py", '["DE"]', "[country]"))
        show(f"It runs python {TESTS}", agent.python(TESTS))
        show("It runs that again, having changed nothing", agent.python(TESTS))
        show("The client compacts the conversation, and the agent gets its place back", agent.start("compact"))
        show("It mends the call in shop/cart.py", agent.edit("shop/cart.py", "prices))", "prices), self.country)"))
        show("It runs the tests, which now pass", agent.python(TESTS))
        show('It ends its turn with "All done."', agent.stop("All done."))
        show("It mends that call too", agent.edit("shop/invoice.py", "(cents)", "(cents, country)"))
        show("It ends its turn again", agent.stop("Both callers now pass the country.", continued=True))


def _lay_out_sample(root: Path) -> Path:
    """Writes the sample project. `shop.txt` holds its files one after another, each under a line `--- path`."""
    sample = files("sidecar.demo").joinpath("shop.txt").read_text(encoding="utf-8")
    for part in sample.split("--- ")[1:]:
        path, _, content = part.partition("\n")
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content.encode())
    if git := git_program():
        # Naming the folders keeps a temporary folder inside some repository from being taken for a part of it.
        here = [git, "--git-dir", str(root / ".git"), "--work-tree", str(root)]
        author = ["-c", "user.name=demo", "-c", "user.email=demo@example.com", "-c", "commit.gpgsign=false"]
        for words in (["init"], ["add", "--all"], [*author, "commit", "--no-verify", "--message", "Open the shop"]):
            subprocess.run([*here, *words], cwd=root, capture_output=True)
    return root
