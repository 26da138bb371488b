package redact

import (
	"encoding/base64"
	"math/rand/v2"
	"strings"
	"testing"
)

const (
	digits   = "0123456789"
	lower    = "abcdefghijklmnopqrstuvwxyz"
	upper    = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	base62   = digits + lower + upper
	hexadec  = digits + "abcdef"
	base64ed = base62 + "+/"
)

// generator makes secrets at run time, so that none is committed.
type generator struct{ *rand.Rand }

func newGenerator() generator { return generator{rand.New(rand.NewPCG(1, 2))} }

func (g generator) text(alphabet string, length int) string {
	out := make([]byte, length)
	for i := range out {
		out[i] = alphabet[g.IntN(len(alphabet))]
	}
	return string(out)
}

func (g generator) uuid() string {
	h := g.text(hexadec, 32)
	return h[:8] + "-" + h[8:12] + "-" + h[12:16] + "-" + h[16:20] + "-" + h[20:]
}

func armour(edge, label string) string { return "-----" + edge + " " + label + " KEY-----" }

// hidden checks that exactly the part of template written § goes when it is value.
func hidden(t *testing.T, template, value string) {
	t.Helper()
	before, after, _ := strings.Cut(template, "§")
	got, count := Text(before + value + after)
	marker, hasBefore := strings.CutPrefix(got, before)
	marker, hasAfter := strings.CutSuffix(marker, after)
	if !hasBefore || !hasAfter || count != 1 || marker == "" || markerLength(marker) != len(marker) {
		t.Errorf("%q\n became %q (%d)", before+value+after, got, count)
	}
}

// Places where even a plain word is a password.
var surePlaces = []string{
	"DB_PASSWORD=§", "export PGPASSWORD=§ && psql", "MYSQL_PWD=§ mysql", "SMTP_PASS='§'\r\n", "JWT_SECRET=§\nPORT=80",
	"docker run -e POSTGRES_PASSWORD=§ -d postgres", "DB_PASSWORD_PROD=§", "`ADMIN_PASSWORD=§`", "${DB_PASSWORD:-§}",
	`{"password":"§","user":"bob"}`, `{\"password\": \"§\"}`, `"password" : "§"`, "db:\n  password: §\n  port: 1", "  POSTGRES_PASSWORD: § # local",
	`password = "§"`, `password := "§"`, `'password' => '§',`, `config["password"] = "§"`, `dbPassword: '§',`, `password: str = "§"`,
	`var password string = "§"`, `connect(user="a", password="§")`, "<password>§</password>", `<add key="Password" value="§"/>`,
	"- name: DB_PASSWORD\n  value: \"§\"", "spring.datasource.password=§\n", "**Password:** `§`", "**Password**: `§`", "Password (staging): `§`",
	"Server=db;User Id=sa;Password=§;Encrypt=true", "https://example.com/login?user=a&password=§&next=/", "パスワード：「§」です", `SECRET_KEY = '§'`,
	"--password=§ --verbose", "--password § --verbose", `--db-password "§" up`, "-Ddb.password=§ -jar", "ALTER USER bob WITH PASSWORD '§';", "CREATE USER bob IDENTIFIED BY '§';",
	"postgres://admin:§@db.internal:5432/app", "redis://:§@localhost", "接続先はmysql://root:§@db/appです", `https:\/\/bob:§@example.com`,
	"smtp://bob@example.com:§@mail.example.com", "root:§@tcp(db:3306)/app", "curl -u admin:§ https://example.com", `curl -s --user "admin:§" x`,
	"curl https://example.com \\\n  -u 'bob:§'", "mysql -u root -p§ app", "docker exec db mysqldump -uroot -p'§' app", "sshpass -p § ssh -p 2222 host",
	"db_password=§ ./run", "kubectl create secret generic db --from-literal=password=§ -n a",
	"docker login -u bob -p § registry", "redis-cli -h cache -a § ping", "sqlcmd -S db -U sa -P '§'",
	"echo § | docker login -u bob --password-stdin", "echo '§' | sudo -S make install",
}

// Places where a password is told from words by its digits or symbols.
var loosePlaces = []string{
	"log in with password: § and retry", "the password is §.", "The admin password is `§`", "changed the password to § today", "- **Password:** §",
	"password = §", "(user: bob, password: §)", "| Password | § |", "パスワード: §", "パスワード：§を使う", "DBのパスワードは§です", "パスワード＝　§", "PW: §", "密码：§",
	"machine example.com login bob password §", "ENV DB_PASSWORD §", "requirepass §", `define('DB_PASSWORD', '§');`, `if password == "§" {`, "client_secret: §",
	"password: >-\n  §\n", "Authorization: Bearer §", `setPassword("§")`,
	"openssl rsa -passin pass:§ -in k.pem", "the password for the admin user is §", "credentials: admin:§",
	"Credentials: `admin` / `§`", "認証情報: admin / §", "パスワード　§",
}

// Places where a generated value is a credential.
var tokenPlaces = []string{
	"export FOO_TOKEN=§", "api_key: §", "apiKey = §;", `"accessToken": "§"`, "STRIPE_KEY=§", "API_KEY_STAGING=§", "TOKEN_FOR_CI=§", "SECRET_KEY_BASE=§",
	"aws_secret_access_key = §", "aws configure set aws_secret_access_key §", "//registry.example.com/:_authToken=§", `"auth": "§"`, "AZURE_PAT=§",
	"API key: §", "**API Key:** `§`", "my token is §, keep it", "use the token `§`", "APIキー：§です", "アクセストークンは§。", "シークレットキー: §",
	"--token § run", "--api-key=§", "?access_token=§&page=2", "https://example.com/v1?key=§", "https://x.blob.example.com/a?sv=1&sig=§",
	"Authorization: §", `-H "Authorization: Bearer §" -d x`, `{"Authorization": "Token §"}`, "proxy-authorization: basic §\r\n", "send Bearer § with it",
	`req.Header.Set("Authorization", "Bearer §")`, "-H 'X-Api-Key: §'", "PRIVATE-TOKEN: §", "Cookie: theme=dark; sid=§; lang=en", "Set-Cookie: id=§; Path=/; HttpOnly",
	"curl -b 'session=§' x", "curl https://example.com -u §:", "AccountName=a;AccountKey=§;EndpointSuffix=x", "const API_KEY =\n  \"§\";",
	"The API key for staging is §", `Authorization: Digest username="a", response="§"`, "ALERT_WEBHOOK_URL=https://example.com/in/§",
	"Authorization: AWS4-HMAC-SHA256 Credential=a/b, SignedHeaders=host, Signature=§",
	"API key:\n§\n", "API key:\n```\n§\n```", `gh secret set API_KEY --body "§"`, "https://api.netlify.com/build_hooks/§",
	"https://mainnet.infura.io/v3/§", "https://eth-mainnet.g.alchemy.com/v2/§.", "https://api.vercel.com/v1/integrations/deploy/prj_a/§",
}

func TestNamedValues(t *testing.T) {
	g := newGenerator()
	weak := []string{"hunter" + "2", "Summer" + "2024!", "Tr0ub4" + "dor", "P@ss" + "w0rd", "s3cr3t" + "_Value9"}
	var generated []string
	for range 10 {
		generated = append(generated, g.text(base62, 32), g.text(hexadec, 40), g.text(base62+"_-", 43), g.uuid(), g.text(lower+digits, 32))
	}
	for _, value := range append([]string{"swordfish"}, weak...) {
		for _, place := range surePlaces {
			hidden(t, place, value)
		}
	}
	for _, value := range weak {
		for _, place := range loosePlaces {
			hidden(t, place, value)
		}
	}
	for _, value := range generated {
		for _, places := range [][]string{surePlaces, loosePlaces, tokenPlaces} {
			for _, place := range places {
				hidden(t, place, value)
			}
		}
	}
}

func TestAwkwardValues(t *testing.T) {
	g := newGenerator()
	for _, c := range [][2]string{
		{`password = "§"`, "correct horse battery staple"},
		{`password = "§"`, `a\"b9#k`},
		{"password: §\n", "pq7#(x&Lm,2"},
		{"DB_PASSWORD=§", "123456"},
		{`{"password": §}`, "12345678"},
		{"use password: § here", "pässwörd1"},
		{"use password: § here", "Adm1nPass"},
		{"PASSWORD = §\n", "correct-horse-battery"},
		{"SLACK_WEBHOOK=https://hooks.slack.com/services/§", "T01/B02/" + g.text(base62, 24)},
		{"暗証番号：§です", "4821"},
		{"postgres://bob:§@db/app", "p@ss#1"},
		{"postgres://bob:§@db/app", "@8qw" + "Bag#1"},
		{"postgres://bob:§@db/app", "/" + g.text(base62, 23)},
		{`password = "§"`, "x3KL" + "jjGjf%qu"},
		{"postgres://bob:§@db/app", "ab/cd+9Z="},
		{"https://§@example.com/repo.git", g.text(hexadec, 40)},
		{"Authorization: Basic §", base64.StdEncoding.EncodeToString([]byte("me:pw"))},
		{"Cookie: a=§; theme=dark", g.text(base62, 20) + "; b=" + g.text(hexadec, 32)},
		{"AWS_SESSION_TOKEN=§\n", g.text(base64ed, 900) + "=="},
		{`"token": "§"}`, g.text(base62, 5000)},
		{"key: §", g.text(base62, 32)},
		{"https://hooks.slack.com/services/§ に送る", "T" + g.text(upper+digits, 8) + "/B" + g.text(upper+digits, 8) + "/" + g.text(base62, 24)},
		{"(https://discord.com/api/webhooks/§)", g.text(digits, 18) + "/" + g.text(base62+"_-", 68)},
		{"https://a.webhook.office.com/webhookb2/§", g.uuid() + "@" + g.uuid() + "/IncomingWebhook/" + g.text(hexadec, 32) + "/" + g.uuid()},
		{"https://chat.example.com/hooks/§.", g.text(lower+digits, 26)},
		{"https://api.telegram.org/bot§/getMe", g.text(digits, 10) + ":AA" + g.text(base62, 33)},
	} {
		hidden(t, c[0], c[1])
	}
}

var surroundings = []string{"§", "use § now.", "ends with §.", "鍵は§です", "`§`", `"a\n§\n"`, "(§)", "\xff§\xfe\r\n", "a%20§ b", "\x1b[1m§\x1b[0m"}

func TestEveryProvider(t *testing.T) {
	g := newGenerator()
	for _, p := range &providers {
		for prefix := range strings.SplitSeq(string(p.prefixes), "|") {
			for _, place := range surroundings {
				token := prefix + g.text(base62, max(p.least, 36))
				switch p.proof {
				case hexBody:
					token = prefix + g.text(hexadec, p.least)
				case upperBody:
					token = prefix + g.text(upper+"234567", p.least)
				}
				hidden(t, place, token)
			}
		}
	}
}

func TestTokensMarkedInside(t *testing.T) {
	g := newGenerator()
	for _, place := range surroundings {
		hidden(t, place, g.text(base62, 3)+"8Q~"+g.text(base62, 34))
		hidden(t, place, g.text(base62, 14)+".atlasv1."+g.text(base62, 67))
		hidden(t, place, g.text(digits, 10)+":AA"+g.text(base62, 33))
	}
}

func TestJWT(t *testing.T) {
	encode := base64.RawURLEncoding.EncodeToString
	unsigned := encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(`{"sub":"`+strings.Repeat("x1", 400)+`"}`))
	for _, place := range surroundings {
		hidden(t, place, unsigned+"."+newGenerator().text(base62+"_-", 43))
		hidden(t, place, unsigned[:40])
	}
}

func TestPrivateKeys(t *testing.T) {
	g := newGenerator()
	for _, label := range []string{"PRIVATE", "RSA PRIVATE", "OPENSSH PRIVATE", "ENCRYPTED PRIVATE"} {
		for _, gap := range []string{"\n", "\r\n", `\n`, `\\n`, " ", "\n    ", "\n> ", "\\n\" +\n\t\"", "\n# "} {
			body := g.text(base64ed, 64) + gap + g.text(base64ed, 64) + gap + g.text(base64ed, 64)
			head, foot := armour("BEGIN", label)+gap, gap+g.text(base62, 6)+"=="+gap+armour("END", label)
			hidden(t, "鍵§です", head+body+foot)
			hidden(t, `{"pem": "§\n"}`, head+body+foot)
			hidden(t, "§\n\nThen we went on.", head+body)
			hidden(t, "§... (output cut off)", head+body[:90])
			hidden(t, "the tail shows:\n§\nand so on", body+foot)
		}
	}
	body := g.text(base64ed, 64) + "\n" + g.text(base64ed, 64)
	whole := armour("BEGIN", "RSA PRIVATE") + "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00FF\n\n" + body + "\n" + armour("END", "RSA PRIVATE")
	hidden(t, "§\n", whole)
	hidden(t, "     1→§\n", armour("BEGIN", "EC PRIVATE")+"\n     2→"+g.text(base64ed, 64)+"\n     3→"+armour("END", "EC PRIVATE"))
	hidden(t, "tls: §\n", base64.StdEncoding.EncodeToString([]byte(whole)))
	hidden(t, "it holds §\n\nand more", "MIIEow"+"IBAAKCAQEA"+body)
	hidden(t, "Private key:\n§\n\nand more", body)
	hidden(t, "PRIVATE_KEY=§\n", whole)
	hidden(t, "Private-Lines: 2\n§\nPrivate-MAC: 00", body)
}

func ordinaryTexts() []string {
	g := newGenerator()
	commit := g.text(hexadec, 40)
	return []string{
		"パスワードはbcrypt12でハッシュ化", "パスワードは1Passwordに保存", "password: min8chars", "password: 'required|min:8'", "key: v1-deps-" + commit,
		"gcloud secrets versions access latest --secret=db-password", "echo $TOKEN | docker login --password-stdin", "echo hello | wc -c",
		"token:\n  refreshAfterExpiry\n", "Credentials: staging / production", "https://mainnet.infura.io/v3/YOUR_PROJECT_ID", "napi_create_threadsafe_function",
		"", "commit " + commit, "key: " + commit, "session_id: " + g.uuid(), `"sessionId":"` + g.uuid() + `"`, "cache_key=" + commit, "fix the token in " + commit,
		"token_id: " + g.uuid(), "public_key = " + g.text(base62, 44), "nextPageToken: " + g.text(base62, 30), "password_hash: " + commit,
		"https://github.com/a/react-hooks/commit/" + commit, "src/hooks/" + commit, "sha512-" + g.text(base64ed, 86) + "==",
		"the token: it expires", "The password is required.", "Password: see the vault", "password: required", "Token: expired", "the secret is out",
		"reset password flow", "password hashing: argon2id", "the password is base64 encoded", "Basic authentication", "Bearer tokens expire", "Authorization: Bearer token",
		"Authorization: required for admins", "Cookie: theme=dark", "cookie: the session one", "pass the --password flag to it", "use --token to log in", "--password-stdin",
		"max_tokens: 4096", "MAX_TOKEN=200000", "tokens: 12,345", "token: 150k", "input_tokens=123456789", "token_count = 1234567", "トークン: 200000", "トークン数：12345",
		"パスワードは必須です", "パスワード：未設定", "トークンは24時間で失効", "パスワードはbcryptでハッシュ化", "APIキーは`.env`に置く", "パスワードはSHA-256で保存", "トークン：JWT",
		"API_KEY=", "API_KEY=\nPORT=8080", "API_KEY=your_api_key_here", "API_KEY=<your key>", "TOKEN=$GITHUB_TOKEN", `TOKEN="${TOKEN}"`, "TOKEN=$(gh auth token)", "PASSWORD=%PASSWORD%",
		"token: ${{ secrets.GITHUB_TOKEN }}", `password: "{{ vault_password }}"`, "PASSWORD=********", "PASSWORD=changeme", "API_KEY=xxx", "API_KEY=sk-...", "SECRET=true",
		"ghp_" + strings.Repeat("x", 36), "sk-ant-your-api-key-goes-here", "xoxb-your-bot-token", "https://hooks.slack.com/services/T000/B000/XXXXXXXX",
		"PWD=/home/bob/work", "PASSWORD_FILE=/run/secrets/db", "private_key: ~/.ssh/id_ed25519", "KEY=certs/server2024.pem", `SECRET=C:\secrets\a1`, "token: `GITHUB_TOKEN`",
		"internal/auth/token.go:123: bad", "cat /etc/passwd:12345", "secret: my-tls-secret", "secretName: db-creds-v2", "id-token: write", "--- PASS: TestToken2 (0.01s)",
		"password = getPassword()", "password: string;", "password: String", "  password: hashedPassword,", "password = req.body.password", `token = os.environ["API_TOKEN"]`,
		"const apiKey = process.env.API_KEY;", "password=password", "self.password = password", "token := base64.StdEncoding.EncodeToString(raw)", "password: Option<String>,",
		"if password1 == password2 {", `fmt.Printf("password: %s\n", p)`, `input("Password: ")`, `"token=" + token + "&a=1"`, `type={show ? "password" : "text"}`,
		`["password", "email"]`, `"password": "Password is required"`, `PASSWORD = "password"`, `credentials: "same-origin"`, "Token::Identifier2", "key={item.id}", `token: "identifier"`,
		`append(env, "PWD="+cmd.Dir, "A=1")`, "Pass `--no-allow-scripts-pin` to it", `auth := &transporthttp.TokenAuth{Token: t}`, "c.PrivateKey = testRSAPSS2048PrivateKey",
		"via the --username and --password options", `"Bearer resource_metadata=" + url`, "splitpasswd('user+1:a+b')",
		"Forgot password PROJ-1234", "Reset password: issue#42", "tests pass: " + commit, "auth: " + commit, "token: 0x" + commit, "login page -p 8080",
		"SIOCGTOKEN = -0x3f879678", `GH_TOKEN="github_pat_xxxx"`, "passphrase: &lt;string2&gt;",
		"STRIPE_KEY=pk_live_" + g.text(base62, 24),
		"postgres://user:password@localhost/db", "postgres://u:${PASS}@db", "postgres://u:<password>@db", "http://localhost:3000/@scope/pkg", "ssh://git@example.com:22/a.git",
		"https://example.com:8443/u?mail=a@example.com", "mysql -u root -p app", "mkdir -p build2024", "docker run --name mysql -p3306:3306 mysql", "docker run -u 1000:1000 x",
		"curl -u $USER:$TOKEN x", "git push -u origin main", "npm_config_registry_for_the_scope_name", "sk-learn-compatible-estimator-api", "task-1234567890abcdefghijklmnop",
		"it starts with " + armour("BEGIN", "RSA PRIVATE") + " and is long", armour("BEGIN", "PRIVATE") + "\n...\n" + armour("END", "PRIVATE"),
		armour("BEGIN", "PUBLIC") + "\n" + g.text(base64ed, 64) + "\n" + armour("END", "PUBLIC"), "password: [REDACTED:password]",
	}
}

func TestOrdinaryTextStays(t *testing.T) {
	for _, text := range ordinaryTexts() {
		if got, count := Text(text); got != text || count != 0 {
			t.Errorf("%q\n became %q (%d)", text, got, count)
		}
	}
}
