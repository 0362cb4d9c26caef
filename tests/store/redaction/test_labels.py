import pytest
from hypothesis import given
from hypothesis import strategies as st

from store.redaction import MASK, redact, redact_command, without_tags

# Built from parts, so that no scanner takes this file for a leak. `§` marks where a secret stands.
PASSWORDS = ["hunter" + "2!", "Tr0ub4" + "dor3", "k9Xq" + "2mZp7LwR"]
PLAIN_WORD = "sword" + "fish"
TOKEN = "q7Zk" + "3vB9xW2m" * 3

QUALIFIED_NAMES = [
    "DB_PASSWORD_PROD=§",
    "export ADMIN_PASS_2='§'",
    "DB_PASSWORD_REPORTING=§ make",
    'dbPasswordStaging: "§",',
    "spring.datasource.password.prod=§",
    "CLIENT_SECRET_OLD=§",
    "API_KEY_2=§",
    "GITHUB_TOKEN_CI=§ make release",
    "DB_PASSWORD=${DB_PASSWORD:-§}",
    "postgres://app:${DB_PASSWORD:-§}@db:${PORT}",
    "DB_PASSWORD ?= §",
]
COMMANDS = [
    "curl -s https://example.com \\\n  -H 'Accept: text/html' \\\n  -u admin:§ \\\n  -o out",
    "curl -d '{\n \"a\": \"b; c\"\n}' --user 'admin:§' https://example.com",
    "mysql \\\n  -u root \\\n  -p§ app",
    "ssh db \"mysqldump -uroot -p'§' app\"",
    "docker login \\\r\n  -p § registry",
    "deploy --password \\\n  § --user a",
    "curl -fsSLu admin:§ example.com",
    "twine upload -u me -p § dist/a.whl",
    'gh secret set DEPLOY <<< "§"',
    'dotnet user-secrets set "Db:Password" "§"',
    "docker exec db mysql -uroot -p§",
    "az login -u me -p §",
    "sqlcmd -S db -U sa -P §",
    "ldapsearch -D cn=admin -w § -b dc=a",
    "openssl pkcs12 -in a.p12 -passin pass:§",
    "keytool -list -storepass §",
    "unzip -P § a.zip",
    "7z x -p§ a.7z",
    "http -a admin:§ example.com/users",
    "https --json -a admin:§ example.com",
    "smbclient -U admin%§ //host/share",
    "$p = (ConvertTo-SecureString '§' -AsPlainText -Force)",
    'ConvertTo-SecureString -AsPlainText -String "§"',
    "htpasswd -bc users admin §",
    "aws configure set aws_secret_access_key § --profile a",
    "npm config set //registry.example.com/:_authToken §",
    "gh secret set DEPLOY --body §",
    'gh secret set DEPLOY -R a/b -b "§"',
    "echo § | gh secret set DEPLOY",
    "fly secrets set STRIPE=§",
    "aws ssm put-parameter --name DB_PASSWORD --value §",
    "kubectl create secret generic db --from-literal=password=§",
    "set -x DB_PASSWORD §",
    'setx DB_PASSWORD "§"',
    '$env:DB_PASSWORD = "§"',
]
CONFIGURATION = [
    "env:\n  - name: DB_PASSWORD\n    value: §\n  - name: PORT\n    value: '80'",
    '{"name": "DB_PASSWORD", "value": "§"}',
    "- value: §\n  name: DB_PASSWORD",
    "- name: DB_PASSWORD\n  # staging\n  value: §",
    "password: !!str §",
    "ParameterKey=DBPassword,ParameterValue=§",
    'variable "db_password" {\n  type = string\n  default = "§"\n}',
    "db:\n  password: |\n    §\n  user: app",
    "password: >-\n  §\nuser: app",
    "<password>§</password>",
    "<db:Password>\n  §\n</db:Password>",
    "<password><![CDATA[§]]></password>",
    '<add key="ClearTextPassword" value="§" />',
    '<property name="password">§</property>',
    "<name>db.password</name>\n<value>§</value>",
    "ENV DB_PASSWORD §",
    "requirepass §",
    "machine example.com login me password §",
    "CREATE USER a IDENTIFIED WITH caching_sha2_password BY '§';",
]
URLS = [
    "smtp://me@example.com:§@mail.example.com:587",
    "app:§@tcp(db:3306)/app",
    "jdbc:postgresql://db/app?user=a&password=§&ssl=true",
]
CODE = [
    'password: str = "§"',
    'password: str | None = "§"',
    'password = SecretStr("§")',
    'PASSWORD = b"§"',
    'PASSWORD = """§"""',
    'os.getenv("DB_PASSWORD", "§")',
    "const password: string = '§';",
    "const password = process.env.DB_PASSWORD || '§';",
    'const PASSWORD: &str = "§";',
    'let password = String::from("§");',
    'var password string = "§"',
    'password := []byte("§")',
    't.Setenv("DB_PASSWORD", "§")',
    'val password: String = "§"',
    'source.setPassword("§");',
    'props.put("db.password", "§");',
    'public string Password { get; set; } = "§";',
    'std::string password{"§"};',
    'request.SetBasicAuth("admin", "§")',
    'char password[] = "§";',
    '#define WIFI_PASSWORD "§"',
    "define('DB_PASSWORD', '§');",
    "define( 'DB_PASSWORD', '§' );",
    "'password' => env('DB_PASSWORD', '§'),",
    "ENV['DB_PASSWORD'] ||= '§'",
]
MARKDOWN = [
    "**Password:** §",
    "- **Password**: `§`",
    "__Password:__ §",
    "**Password: §**",
    "`DB_PASSWORD`: `§`",
    "Run it with `DB_PASSWORD=§`, then `make`.",
    "Password (staging): §",
    "Passwort: §",
    "mot de passe : §",
    "пароль: §",
]
NEEDS_THE_LOOKS = [
    "vault login §",
    "vault login -no-print § && vault status",
    "rabbitmqctl add_user admin §",
    "| Password | `§` |",
    "<password>§",
    "Password:\n```\n§\n```",
    "**Password:** § (change it later)",
    "auth: { user: 'a', pass: '§' }",
    "I set `DB_PASSWORD` to `§`.",
    "The admin password is now **§**.",
    "use § as the password",
    "my password's §",
    'get(url, auth=("admin", "§"))',
    "la contraseña es §",
    "数据库密码是§。",
    "パスワードは§です",
]
SURE_PLACES = [*QUALIFIED_NAMES, *COMMANDS, *CONFIGURATION, *URLS, *CODE, *MARKDOWN]

ORDINARY = [
    "Rename token to access_token_v2",
    "rename the password to password_hash_v2, and change password to new_password",
    "Set the key to user_profile_cache_v2_entries; the token is refreshTokenV2",
    "the password is >=12 chars",
    "the password is 8-64 characters, the password must be 12+ long, the secret is 32-byte",
    "Password: >=12 chars",
    "FAIL: TestPassword: expected 200",
    "--- FAIL: TestResetPassword: 401",
    "FAILED tests/test_login.py::test_password: AssertionError",
    "src/password.ts:12:const a = 1",
    "ok  example.com/app/secret: (cached)",
    "cargo test login -p auth-core",
    "cargo test -p mongo-store -p auth-core && docker run --name mongo -p 27017:27017 mongo",
    "docker run mysql:8 && psql -p 5432 && ssh -p 22 host",
    "PASSWORD_MIN_LENGTH=12 PASSWORD_FILE=/run/db SECRET_NAME=prod-db2 TOKEN_URL=https://example.com/t",
    "PASS=0; PASS=$((PASS+1)); first_pass = results2",
    "usage: login <user> <password> [--token TOKEN], or postgres://app:<password>@db",
    "Use --password to set it. The `--api-key` flag and the --token option are gone.",
    "**Password:** hashed with bcrypt\n**Secret:** Removed\n- `password`: `string`",
    "| `API_KEY` | required | The key |\n| password | sha256 |",
    'input("Password: ") or print("none")',
    "Set `API_KEY=` and then `make`",
    "API_KEY=your-api-key-here OPENAI_API_KEY=sk-... GH_TOKEN=ghp_" + "x" * 36,
    '{"password": "Password is required", "apiKey": "OPENAI_API_KEY"}',
    'required = ("password", "email"); headers.get("X-Api-Key", "")',
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db\n      key: password",
    "password:\n  minLength: 12",
    "struct Login { password: Option<String>, api_key: &'a str }",
    "self.password = hashed_input; connect(password=pw)",
    "http://localhost:3000/users/me@example.com and https://example.com:8443/@scope/pkg",
    f"publicKey: {TOKEN}, nextPageToken={TOKEN}",
    "npm_config_registry_mirror_url_v2 and task-" + TOKEN,
    "密码是必填项",
    "vault login fails, and so does vault login -method=oidc role=dev2",
    "ConvertTo-SecureString $plain -AsPlainText; python -m http -a x",
    f"SELECT * FROM jobs j WHERE j.key = '{TOKEN}' OR key='{TOKEN}'",
    f'function(e){{n.push({{key:"{TOKEN}",value:f(e)}});}}',
    "cargo test mongo -p db-core; go test ./mysql -parallel 4; find . -name mysql -prune",
    "error: failed to read secret: EOF\ninvalid password: mismatch",
    "kubectl get secret my-app-2 && gcloud secrets versions access latest --secret db-login",
    "docker://alpine:3@sha256:3f2a9c1d",
    f"the public key is {TOKEN}",
    ":root { --pass: #16a34a; }",
    "--- FAIL: TestParse_WithSecret (0.00s), GitHub OAuth 2.0\\n\\nNext",
    '{"key": "metrics.tokens_total.v1:' + "3f2a9c1d" * 4 + '"}',
    "mysql://${USER:-root}:${PASSWORD}@localhost and ${API_KEY:+set} ${API_KEY:-}",
    "def sign(private_key: ed25519.Ed25519PrivateKey, password: SecretBytes):\n    user, password = creds",
    'case accessToken = "accessToken"',
    'moved("HTTPPasswordMgr", "urllib2"); grep -E "API_KEY|sk-[a-z0-9]|x"',
]


@pytest.mark.parametrize("place", [*SURE_PLACES, *NEEDS_THE_LOOKS])
def test_a_labelled_password_is_masked_and_the_rest_is_kept(place):
    assert [redact(place.replace("§", secret)) for secret in PASSWORDS] == [place.replace("§", MASK)] * len(PASSWORDS)


@pytest.mark.parametrize("place", SURE_PLACES)
def test_a_sure_label_gives_away_even_a_plain_word(place):
    assert redact(place.replace("§", PLAIN_WORD)) == place.replace("§", MASK)


@pytest.mark.parametrize("secret", ["a1/b2+c3", "p@ss" + "w0rd", "a1b2#c3?", "123/abc", "a@b/c1"])
def test_a_password_in_a_url_may_hold_the_urls_own_punctuation(secret):
    assert redact(f"postgres://app:{secret}@db/app") == f"postgres://app:{MASK}@db/app"


def test_every_line_of_a_block_is_masked():
    assert redact(f"  api_key: |\n    {TOKEN}\n    {TOKEN}\n  user: a") == f"  api_key: |\n    {MASK}\n  user: a"


@pytest.mark.parametrize("place", ["API_KEY=§ make", "api_key: '§'", "--token § -v", "the token is §."])
def test_a_long_secret_is_masked_to_its_end(place):
    assert redact(place.replace("§", TOKEN * 40)) == place.replace("§", MASK)


def test_a_letter_that_grows_in_lower_case_does_not_shift_the_mask():
    assert redact(f"İİİ password: {PLAIN_WORD}") == f"İİİ password: {MASK}"


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_words_are_left_alone(text):
    assert redact(text) == text


@given(st.lists(st.sampled_from([*SURE_PLACES, *NEEDS_THE_LOOKS, *ORDINARY]), max_size=4), st.sampled_from("\n "))
def test_masked_text_stays_as_it_is_with_or_without_tags(lines, separator):
    text = separator.join(lines).replace("§", PASSWORDS[0])
    plain, tagged = redact(text), redact_command(text)
    assert without_tags(tagged) == plain
    assert (redact(plain), redact_command(plain)) == (plain, plain)
    assert (redact(tagged), redact_command(tagged)) == (tagged, tagged)


@pytest.mark.parametrize("place", ["UPDATE users SET api_key = '§'", "now set key = '§'", 'connect({key:"§"})'])
def test_a_key_that_is_no_plain_column_or_minified_property_is_masked(place):
    assert redact(place.replace("§", TOKEN)) == place.replace("§", MASK)
