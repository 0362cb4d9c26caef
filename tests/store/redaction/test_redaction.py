import cProfile
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from store.redaction import MASK, redact

# Built from parts, so that no scanner takes this file for a leak.
NOISE = "a1B2c3D4" * 5
WORD = "hunter" + "2!"

SHAPES = [
    "sk-" + "ant-api03-" + NOISE,
    "sk_" + "live_" + NOISE,
    "ghp" + "_" + NOISE,
    "github_" + "pat_" + NOISE,
    "glpat" + "-" + NOISE,
    "xox" + "b-1234-" + NOISE,
    "AK" + "IA" + "A1B2" * 4,
    "AI" + "za" + NOISE,
    "hf" + "_" + NOISE,
    "npm" + "_" + NOISE,
    "pplx" + "-" + NOISE,
    "dapi" + NOISE.lower(),
    "SG" + f".{NOISE}.{NOISE}",
    "1234567890" + ":AA" + NOISE,
    "ey" + f"J{NOISE}.{NOISE}.{NOISE}",
]

PASSWORD_PLACES = [
    "psql postgres://app:{}@db.example.com/app",
    "redis://:{}@localhost:6379",
    "PGPASSWORD={} psql -h db",
    "export DB_PASS='{}' && make",
    'password = "{}"',
    "password: {}",
    '{{"user": "a", "password": "{}"}}',
    'curl -d "{{\\"password\\": \\"{}\\"}}"',
    "Server=db;Password={};Database=app",
    "login --password {} --user a",
    "login --db-password={}",
    "mysql -u root -p{} app",
    "sshpass -p {} ssh host",
    "docker login -u me -p {} registry",
    "echo {} | docker login --password-stdin",
    "redis-cli -h cache -a {} ping",
    "curl -s -u admin:{} https://example.com",
    "ALTER USER app WITH PASSWORD '{}';",
    "the password is {}, so log in",
    "The password for the staging database is {}.",
    "set the password to `{}` please",
    "log in as admin with password {} first",
]

TOKEN_PLACES = [
    "curl -H 'Authorization: Bearer {}' x",
    "Authorization: Basic {}",
    'curl -H "X-Api-Key: {}" x',
    "https://{}@example.com/a.git",
    "https://example.com/a?access_token={}&page=2",
    "https://example.com/blob?sv=1&sig={}",
    "AWS_SECRET_ACCESS_KEY={} aws s3 ls",
    "STRIPE_KEY={}",
    "aws_secret_access_key = {}",
    "//registry.example.com/:_authToken={}",
    "os.environ['API_KEY'] = '{}'",
    "deploy --token {}",
    "my api key is {}",
    "the credentials are {}",
    "use the token {} for staging",
]

INNOCENT = [
    "pytest tests/test_password.py::test_reset_token -x",
    "def authenticate(request, password=None): usable_password = value and check(value)",
    "token = lexer.next_token()",
    "def login(user: str, password: str, token: Token | None = None):",
    "connect(password=password, api_key=settings.API_KEY)",
    "secret_key = os.environ['SECRET_KEY']",
    "max_tokens=2000 --max-tokens 500 key=value sorted(rows, key=len)",
    "API_KEY=$API_KEY TOKEN=${TOKEN} --password $(cat secret.txt)",
    'curl -H "Authorization: Bearer $TOKEN" postgres://app:${PASSWORD}@db/app',
    "SyntaxError: Unexpected token: '}' and unexpected token 'else'",
    "the password is wrong, the token is expired, and the key is missing",
    "The password is base64-encoded. Password: must be at least 8 characters",
    "never log the password to stdout; the password field is in forms.py:42",
    "git checkout 3f2a9c1d4e5b6a7f8091a2b3c4d5e6f708192a3b",
    "mkdir -p build && mysql -p app && docker run -p 8080:80 app",
    "git clone git@github.com:a/b.git http://localhost:8000/@scope/package",
    "ssh --private-key ~/.ssh/id_ed25519 PWD=/home/dev/app2",
    "--- PASS: TestParse2Numbers (0.00s)",
    "KeyError: 'user_id' in sk-learn-compatible-estimator-wrapper",
    "fetch(url, { credentials: 'include' })",
    "A file that starts with -----BEGIN PRIVATE KEY----- is refused, so fix the parser.",
]


@pytest.mark.parametrize("secret", SHAPES, ids=lambda secret: secret[:5])
def test_a_vendors_key_is_masked_wherever_it_stands(secret):
    assert redact(f"try ({secret}) again") == f"try ({MASK}) again"


@pytest.mark.parametrize(("place", "secret"), [(p, WORD) for p in PASSWORD_PLACES] + [(p, NOISE) for p in TOKEN_PLACES])
def test_an_introduced_secret_is_masked_and_the_rest_is_kept(place, secret):
    assert redact(place.format(secret)) == place.format(MASK)


@pytest.mark.parametrize("place", ["PASSWORD={} make", "password: {}\nuser: a", "a --password {}", "x://a:{}@host"])
def test_a_password_that_is_a_plain_word_is_masked(place):
    assert redact(place.format("swordfish")) == place.format(MASK)


@pytest.mark.parametrize("secret", ["correcthorsebatterystaple", "OpenSesame", "my_secret_pass"])
@pytest.mark.parametrize("place", ["the password is {}.", "password: {}"])
def test_a_password_made_of_words_is_masked(place, secret):
    assert redact(place.format(secret)) == place.format(MASK)


def test_both_halves_of_an_aws_key_are_masked():
    assert redact(f"use {SHAPES[6]} and {NOISE}") == f"use {MASK} and {MASK}"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\\n"])
def test_the_body_of_a_private_key_is_masked(newline):
    begin, end = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
    text = newline.join(["use", begin, NOISE, NOISE, "ab==", end, "thanks"])
    assert redact(text) == newline.join(["use", begin, MASK, end, "thanks"])


@pytest.mark.parametrize("text", INNOCENT)
def test_talk_about_secrets_is_left_alone(text):
    assert redact(text) == text


@given(st.lists(st.sampled_from([*PASSWORD_PLACES, *TOKEN_PLACES, *INNOCENT]), max_size=4))
def test_redacting_twice_changes_nothing_more(lines):
    once = redact("\n".join(line.replace("{}", NOISE) for line in lines))
    assert NOISE not in once
    assert redact(once) == once


def test_ordinary_text_compiles_no_pattern_and_loads_no_finder():
    script = (
        "import re, sys; from store.redaction import redact; re._compile = None; print(redact('make test: 3 passed'));"
        "print(*(name for name in sys.modules if name.startswith('store.redaction.')))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.splitlines() == ["make test: 3 passed", "store.redaction.cues"]


@pytest.mark.parametrize("unit", ["key=", "password: ", "curl -u ", "sk-", "<password>", "name: token value: "])
def test_the_work_on_a_text_full_of_cues_grows_with_its_length(unit):
    def calls(repeats):
        with cProfile.Profile() as profile:
            redact(unit * repeats)
        return sum(entry.callcount for entry in profile.getstats())

    calls(1)
    assert calls(800) < 5 * calls(200)
