"""Recognises plans: a plan file by its path, and a plan pasted into a prompt by its form. It also outlines one."""

import re

MAX_STEPS = 24
MAX_STEP = 200
MAX_PATH = 300
MAX_NAMED = 3
"""A text that names more plan files is a listing."""
MIN_PASTED = 400
PLAN_FOLDERS = ("plan", "plans")
INSTRUCTION_FOLDERS = frozenset({"skills", "templates", "prompts"})
"""Their files say how to make a plan."""
SPEC_FILES = ("spec.md", "tasks.md")
"""In a folder of specifications, these are what the work follows."""

_STEP = r"(?i)(?:\d{1,2}[.):]|(?:step|phase|task|part|change|fix|commit) \w{1,4}\b)"
_BACKGROUND = r"(?i)context|background|problem|overview|summary|motivation|root cause|current|why|out of scope|non-goal"


def is_plan_file(path: str) -> bool:
    """Tells a Markdown file that is named as a plan, or lies in a folder of plans."""
    if not path.endswith(".md") or len(path) > MAX_PATH or "*" in path:
        return False
    *folders, name = path.lower().replace("\\", "/").split("/")
    if name == "readme.md" or folders[-1:] == ["commands"] or not INSTRUCTION_FOLDERS.isdisjoint(folders[-3:]):
        return False
    words = "".join(letter if letter.isalpha() else " " for letter in name).split()
    return "plan" in words or "".join(folders[-1:]) in PLAN_FOLDERS or (name in SPEC_FILES and "specs" in folders)


def plan_files_in(text: str) -> list[str]:
    """Returns the plan files that a text names."""
    if ".md" not in text:
        return []
    paths = re.findall(r"(?<![\w./~:-])[\w./~-]{1,300}\.md\b", text)
    named = list(dict.fromkeys(path.removeprefix("./") for path in paths if is_plan_file(path)))
    return named if len(named) <= MAX_NAMED else []


def pasted_plan(prompt: str) -> str:
    """Returns the Markdown document in a prompt whose opening calls it a plan, or nothing."""
    start = 0 if prompt.startswith("# ") else prompt.find("\n#", 0, MIN_PASTED) + 1 or -1
    if start < 0 or len(prompt) < MIN_PASTED or "\n##" not in prompt[start:]:
        return ""
    opening = prompt[:start] + prompt[start:].partition("\n")[0]
    return prompt[start:] if re.search(r"(?i)\bplan\b|計[劃畫]|计划", opening) else ""


def outline(plan: str) -> list[str]:
    """Returns a plan's title and then its steps: the numbered headings, or else the numbered items or subheadings."""
    from store.sessions.prose.messages import ITEM, PARAGRAPH, lines_of, split_sentences

    lines = lines_of(plan)
    title = next(lines, None)
    headings: list[str] = []
    numbered: list[str] = []
    items: list[str] = []
    background = 0
    for line in lines:
        words = line.text.removesuffix(":")
        if line.level < PARAGRAPH and (not background or line.level <= background):
            background = line.level if re.match(_BACKGROUND, words) else 0
        if background:
            continue
        if line.level < PARAGRAPH and re.match(_STEP, words):
            numbered.append(words)
        elif line.level == 3:
            headings.append(words)
        elif line.level == ITEM and (line.is_numbered or words.startswith("• [ ]")):
            items.append(split_sentences(words)[0])
    steps = numbered or headings or items
    kept = [step if len(step) <= MAX_STEP else "[…]" for step in steps[:MAX_STEPS]]
    return [title.text.removesuffix(":")[:MAX_STEP], *kept, *["[…]"] * (len(steps) > MAX_STEPS)] if title else []
