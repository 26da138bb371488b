package redact

import (
	"encoding/base64"
	"regexp"
	"strings"
	"testing"
)

// Places where a password stands apart from its label, or under a short or foreign one.
var distantPlaces = []string{
	"Password:\n§", "Password:\r\n§\r\n", "Password:\r§\r", "**Password:**\n\n`§`\n", "## Database password\n\n§\n", "The admin password is:\n```text\n§\n```", "password:\n  §\nport: 1",
	"Here's the password for staging:\n> §\n", `Password:\n§\nHost: db`, "Username\nadmin\nPassword\n§\n", "Password:\n- §\n", "パスワード:\n§", "パスワードは以下です。\n§\n", "密码如下：\n§", "■パスワード\n§",
	"Password - §", "password – §", "password -> §", "Password → §", "my password's §", "my password’s §", "the password should be §", "the password was reset to §", "the password on staging is §",
	"pw: §", "pw §", "the pw is §", "PW=§", "pwd: §", "pass: §", "user: bob pass: §", "user bob pass §", "my pass is §", "p/w: §", "ID/PW: admin / §", "user/pass: admin/§", "creds: admin / §", "login: bob@example.com / §",
	"log on, login with admin / § please", "【パスワード】§", "[Password] §", "「パスワード」は§です", "パスワード§でログイン", "パスワード→§", "パス：§", "パスは§です", "ＰＷ：§", "pwは§", "合言葉は§", "パスワードを§に変更", "ID/パス: admin/§",
	"密码是§", "密码为：§", "密码改成§", "口令：§", "密码§", "Passwort: §", "пароль: §",
	`<string name="db_password">§</string>`, `<entry key="password">§</entry>`, "<key>Password</key>\n\t<string>§</string>", "<name>db.password</name>\n<value>§</value>", "<password>\n  §\n</password>",
	"<password><![CDATA[§]]></password>", `<wsse:Password Type="PasswordText">§</wsse:Password>`, `<property name="password" value="§"/>`, `<property name="password"><value>§</value></property>`, "<td>Password</td><td>§</td>",
	"variable \"db_password\" {\n  default = \"§\"\n}", "variable \"db_password\" {\n  description = \"For the app\"\n  type = string\n  sensitive = true\n  default   = \"§\"\n}", `variable "password" { default = "§" }`,
	"DBPassword:\n  Type: String\n  NoEcho: true\n  Default: §\n", `"adminPassword": { "value": "§" }`, "param adminPassword string = '§'", `os.getenv("DB_PASSWORD", "§")`, `env("DB_PASSWORD", default="§")`, `process.env.DB_PASSWORD || "§"`,
	"await page.fill('#password', '§')", `page.getByLabel('Password').fill('§')`, `cy.get('input[name="password"]').type('§')`, `driver.find_element(By.ID, "password").send_keys("§")`, `fill_in "Password", with: "§"`, `["--password", "§"]`,
	`requests.get(url, auth=("bob", "§"))`, `req.SetBasicAuth("bob", "§")`, `smtp.login(user, "§")`,
	"| User | Password |\n|---|---|\n| bob | none |\n| admin | `§` |", "user,password,role\nbob,§,admin\n", "use § as the password", "log in as admin with §", "IDENTIFIED WITH mysql_native_password BY '§'", "Password\n--------\n§",
	"db.example.com:5432:app:deploy:§", "\ufeff*:*:*:postgres:§\r\n", `echo "10.0.0.5:6543:*:app:§" >> ~/.pgpass`, "sqlplus scott/§@//db:1521/orcl", "jdbc:oracle:thin:scott/§@db:1521:x", "smbclient //h/s -U bob%§",
	"htpasswd -bc .htpasswd bob §", "echo 'root:§' | chpasswd", `ConvertTo-SecureString "§" -AsPlainText`, "net user bob § /add", "mongosh --host db -u bob -p § app", "zip -r -P § a.zip a", "az login --service-principal -u a -p § --tenant t",
}

var distantTokenPlaces = []string{
	"Here is the token\n§", "API key\n§\n", "Your new access token:\n\n    §\n", "APIキーはこちら：\n§", `<string name="maps_api_key">§</string>`, `<string name="api_key" translatable="false">§</string>`,
	"<key>API_KEY</key>\n<string>§</string>", `<meta-data android:name="com.maps.API_KEY" android:value="§"/>`, "variable \"api_token\" {\n  type = string\n  default = \"§\"\n}", "token - §", "the API key you asked for: §", "【APIキー】§", "the token's §",
}

func TestValuesApartFromTheirLabels(t *testing.T) {
	g := newGenerator()
	for _, place := range distantPlaces {
		for _, value := range []string{"Winter2026" + "_x925", "Summer" + "2024!", "Tr0ub4" + "dor&3", g.text(base62, 20)} {
			hidden(t, place, value)
		}
	}
	for _, place := range distantTokenPlaces {
		for range 10 {
			hidden(t, place, g.text(base62, 32))
		}
	}
	hidden(t, "PIN: §", "4821")
	hidden(t, "Password:\n§\n", "hunter"+"2")
}

func TestKeysWithPunctuationGoWhole(t *testing.T) {
	g := newGenerator()
	for _, alphabet := range []string{lower + digits + "!@#$%^&*(-_=+)", base62 + "!@#$%^&*()-_[]{}<>~+=,.;:/?|"} {
		for _, place := range []string{"SECRET_KEY=§\nDEBUG=1", "SECRET_KEY = '§'", `"password": "§"`, "password: §", "SECRET_KEY = 'django-insecure-§'", "the secret key is § now", "define('AUTH_KEY', '§');"} {
			for range 300 {
				key := g.text(alphabet, 50)
				clean, _ := Text(strings.Replace(place, "§", key, 1))
				for i := range len(key) - 4 {
					if strings.Contains(clean, key[i:i+5]) {
						t.Errorf("%q in %q left %q", key, place, clean)
						break
					}
				}
			}
		}
	}
}

func TestTokensOfAFixedBuild(t *testing.T) {
	g := newGenerator()
	group := func(length int) string { return "-" + g.text(upper+digits, length) }
	for _, place := range surroundings {
		for _, token := range []string{
			"A3" + group(6) + group(6) + group(5) + group(5) + group(5) + group(5),
			"A3" + group(6) + group(11) + group(5) + group(5) + group(5),
			"AQ." + "Ab8RN6" + g.text(base62+"_-", 44),
			"bedrock-api-" + "key-" + base64.StdEncoding.EncodeToString([]byte("bedrock.amazonaws.com/?"+g.text(base62, 900))),
			"glrtr-" + g.text(base62, 38) + ".01." + g.text(lower+digits, 9),
			"EAAA" + g.text(base62+"_-", 60),
			base64.StdEncoding.EncodeToString([]byte(`{"k":"` + g.text(base62, 32) + `","n":"ci","id":1}`)),
			"MTA" + g.text(base62, 23) + "." + g.text(base62, 6) + "." + g.text(base62, 38),
			g.text(hexadec, 32) + "-us14",
		} {
			hidden(t, place, token)
		}
	}
	hidden(t, "use § now", "acme_live_"+g.text(base62, 32))
}

// inBothWays redacts an exchange as two messages and as one text, and returns what became of the answer.
func inBothWays(t *testing.T, question, answer string) string {
	t.Helper()
	clean, count := Answer(question, answer)
	if again, more := Answer(question, clean); again != clean || more != 0 || (count == 0) != (clean == answer) {
		t.Errorf("%q, %q became %q (%d), and then %q", question, answer, clean, count, again)
	}
	for _, between := range []string{"\n", "\n\nUser: ", "\n\n## User\n\n", "\r\n**User:** "} {
		if joined, _ := Text(question + between + answer); joined != question+between+clean {
			t.Errorf("one text became %q, but the answer alone %q", joined, clean)
		}
	}
	return clean
}

func TestABareAnswerToARequestGoes(t *testing.T) {
	weak, token := "Winter2026"+"_x925", newGenerator().text(hexadec, 40)
	for _, question := range []string{
		"What is the database password?", "what's the password for the staging DB?", "Could you give me the sudo password? I won't store it.", "Please enter your passphrase.",
		"I need the admin password to go on.", "Which password should I use?", "DBのパスワードを教えてください。", "パスワードは何ですか？", "数据库密码是什么？", "请提供密码",
	} {
		for _, c := range [][2]string{{"§", weak}, {"§", "hunter" + "2"}, {"§", "swordfish"}, {"`§`", weak}, {"it's §", weak}, {"Sure, §. Thanks", weak}, {"§です", weak}, {"admin / §", weak}, {"§\nthen deploy", weak}} {
			want := strings.Replace(c[0], "§", "[REDACTED:password]", 1)
			if got := inBothWays(t, question, strings.Replace(c[0], "§", c[1], 1)); got != want {
				t.Errorf("%q: got %q, want %q", question, got, want)
			}
		}
	}
	for _, question := range []string{"Please paste your API key.", "What is the token?", "アクセストークンを貼ってください"} {
		if got := inBothWays(t, question, token); got != "[REDACTED:token]" {
			t.Errorf("%q: got %q", question, got)
		}
	}
}

func TestOtherAnswersStay(t *testing.T) {
	commit := newGenerator().text(hexadec, 40)
	for _, c := range [][2]string{
		{"What is the password?", "skip"}, {"What is the password?", "continue"}, {"What is the password?", "I don't know"}, {"What is the password?", "it's in .env"},
		{"What is the password?", "$DB_PASSWORD"}, {"What is the password?", "config/secrets.yml"}, {"パスワードは何ですか？", "わかりません"}, {"What is the password policy?", "strict"},
		{"Should I rotate the password?", "tomorrow"}, {"Which commit added the token?", commit}, {"I have reset the password. What is the branch?", "staging"},
		{"I updated the token. What commit should I use?", commit}, {"What should the cache key be?", commit}, {"Done.", "hunter2"}, {"", ""},
	} {
		if got := inBothWays(t, c[0], c[1]); got != c[1] {
			t.Errorf("%q, %q became %q", c[0], c[1], got)
		}
	}
}

func TestLookalikesOfTheseKindsStay(t *testing.T) {
	for _, text := range []string{
		`<string name="password">Passwort</string>`, `<label for="password">Password</label>`, "<key>CFBundleVersion</key>\n<string>1234abcd</string>", "variable \"db_password\" {\n  type = string\n}\nvariable \"size\" {\n  default = \"t3micro2\"\n}",
		"password:\n  minLength: 12", "passwd\npdb3\n", "Reset the password\nPROJ-1234\n", "main.go:1234:foo:bar: undefined", "12:30:45:123:abc", "パス: src/app2/main", "pass 2: x509Cert", "both tests pass: TestFoo2",
		"mongo is up, so mkdir -p data", "login: localhost:8080", "set PIN 13 high", "token=${A}:${B}@${C}", "key = a[i]+b[j]*x2&0xff", "FAQ.md has it", "const HTTP_TOKEN_CODEPOINTS = /^[!#$%&*+.^_|~A-Za-z0-9]+$/", "# the key\n########################################\n", "A3-sized paper",
	} {
		if got, _ := Text(text); got != text {
			t.Errorf("%q\n became %q", text, got)
		}
	}
}

func TestEveryPatternInTheTablesCompiles(t *testing.T) {
	var patterns []pattern
	for _, r := range &rules {
		patterns = append(patterns, r.before, r.head, r.lead, r.secret, r.after)
	}
	for _, l := range &links {
		patterns = append(patterns, l.pattern, l.before)
	}
	for _, p := range patterns {
		if _, err := regexp.Compile(string(p)); err != nil {
			t.Error(err)
		}
	}
}
