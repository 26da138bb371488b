package redact

import (
	"fmt"
	"strings"
	"testing"
)

func TestEverySecretInAColumnGoes(t *testing.T) {
	g := newGenerator()
	for name, table := range map[string]struct{ head, row string }{
		"Markdown":      {"| User | Password |\n|---|---|\n", "| user# | `§` |\n"},
		"short rows":    {"| User | Password |\n|---|---|\n", "| **Team #** |\n| user# | § |\n"},
		"last column":   {"name,url,username,password\n", "Shop,https://example.com/#,bob,§\n"},
		"first column":  {"Password,User name\r\n", "§,user#\r\n"},
		"with a BOM":    {"\ufeffpassword,user\n", "§,user#\n"},
		"quoted":        {`"Name","Login password","Note"` + "\n", `"Doe, J. #","§","said ""hi"", twice"` + "\n"},
		"semicolons":    {"Benutzer;Passwort;Rolle\n", "user#;§;admin\n"},
		"tabs":          {"host\tapi_key\tregion\n", "db#\t§\t\n"},
		"Japanese":      {"ユーザー,パスワード,備考\n", "田中#,§,管理者\n"},
		"two columns":   {"User name,Password,Secret access key,Link\n", "user#,§,§,https://example.com\n"},
		"rows without":  {"user,password\n", "guest#,\nnobody,none\nuser#,§\n"},
		"inside a text": {"Import these:\n```csv\nuser,password\n", "user#,§\n"},
	} {
		text, want := table.head, table.head
		for i := range 3 * maxPasses {
			row := strings.ReplaceAll(table.row, "#", fmt.Sprint(i))
			want += row
			for strings.Contains(row, "§") {
				row = strings.Replace(row, "§", "a1Z"+g.text(base62, 29), 1)
			}
			text += row
		}
		got, _ := Text(text)
		for _, kind := range []string{"password", "token", "secret"} {
			got = strings.ReplaceAll(got, span{kind: kind}.marker(), "§")
		}
		if got != want {
			t.Errorf("%s became:\n%s", name, got)
		}
		checkInvariants(t, text)
	}
	hidden(t, "user,password,role\nbob,§,admin", "Summer"+"2024!")
	hidden(t, "user,password\nbob,\"§\"", "Summer"+",2024!")
	// No cell is a secret alone here, so the line is judged as a value under its label.
	key := "a1Z" + g.text(base62, 29)
	if got, _ := Text("host;token\nbob;'" + key + "'\n"); strings.Contains(got, key) {
		t.Errorf("the key stayed in %q", got)
	}
}

func TestColumnsThatHoldNoSecretStay(t *testing.T) {
	g := newGenerator()
	for _, text := range []string{
		"key,value\ncheckout.title2,Checkout\n",
		"id,token,count\n1,hello,40\n2,world42,7\n",
		"user,password_hash\nbob," + g.text(hexadec, 40) + "\n",
		"user,password,role\nbob,required,admin2024\n",
		"connect(host,password,\n  port,retries2x,\n",
		"user,password,role\nbob,,admin\nsee,v2.0-beta1\n",
		"We ask for a name, password, and role\nin steps, 1-of-3x, as before\n",
	} {
		if got, count := Text(text); count != 0 {
			t.Errorf("%q became %q", text, got)
		}
	}
}
