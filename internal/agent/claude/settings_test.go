package claude

import (
	"os"
	"testing"

	"takeover/internal/install"
	"takeover/internal/install/installtest"
	"takeover/internal/testhome"
)

var currentClient = client{Client: install.Client{Version: install.Version{2, 1, 328}}}

func FuzzSettingsEdit(f *testing.F) {
	for _, seed := range []string{
		"", " \n", "{}", "{ }\n", "\ufeff{}", "\xff\xfe{\x00}\x00", `{"hooks":null,"permissions":{"allow":[ ]}}`,
		"{\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t]\r\n\t}\r\n}",
		`{"hooks":{"Stop":[{"matcher":"","hooks":[{"type":"command","command":"say done"}]},{"hooks":[]},7]} , "model":"opus"}`,
		`{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"takeover hook"},{"command":"a"}]}]}}`,
		`{"permissions":{"allow":["Bash(takeover show:*)"]},"hooks":1,"hooks":{}}`,
		`{"mcpServers":{"a":{"command":"b"}},"projects":{"/p":{"mcpServers":{}}}}`,
		`{"mcpServers":{"takeover":{"command":"takeover","args":["mcp"]}}}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, before []byte) {
		before = append([]byte{}, before...) // nil would mean that there is no file
		installtest.RoundTrip(t, hookSettings{"/opt/takeover", currentClient}, before)
		installtest.RoundTrip(t, hookSettings{"/it's here/takeover", client{Client: install.Client{Version: install.Version{2, 0, 0}}}}, before)
		installtest.RoundTrip(t, serverEntry("/opt/takeover", ""), before)
		installtest.RoundTrip(t, serverEntry("/opt/takeover", "/p"), before)
	})
}

func TestRealSettings(t *testing.T) {
	for _, path := range testhome.Samples(t, "real/settings/*.json") {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if !installtest.RoundTrip(t, hookSettings{"/opt/takeover", currentClient}, data) {
			t.Errorf("%s was refused", path)
		}
	}
}

func TestAnUnknownClientOnWindowsGetsNoShell(t *testing.T) {
	c := client{install.Client{Unknown: os.ErrNotExist}, true}
	if handler := c.handler(Events()[0], "C:/Program Files/takeover.exe"); handler.Command != "C:/Program Files/takeover.exe" || handler.Args == nil {
		t.Errorf("PowerShell could not run %+v", handler)
	}
}
