package httpapi

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"io/fs"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"takeover/internal/config"
	"takeover/internal/safefile"
)

// TokenFile returns the path of the token that this user's server asks for.
func TokenFile() (string, error) { return config.StateDir("serve", "token") }

func readToken() (string, error) {
	path, err := TokenFile()
	if err != nil {
		return "", err
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.TrimSpace(string(data)), err
}

// EnsureToken returns the token in [TokenFile], which it makes if there is none.
func EnsureToken() (string, error) {
	path, err := TokenFile()
	if err != nil {
		return "", err
	}
	unlock, err := safefile.Lock(filepath.Dir(path), 5*time.Second)
	if err != nil {
		return "", err
	}
	defer unlock()
	token, err := readToken()
	if token != "" || err != nil {
		return token, err
	}
	token = rand.Text()
	return token, safefile.Replace(path, []byte(token+"\n"), safefile.PrivateFile)
}

// isLoopback ignores the port, which differs at the two ends of a tunnel.
func isLoopback(u *url.URL) bool {
	address, err := netip.ParseAddr(u.Hostname())
	return strings.EqualFold(u.Hostname(), "localhost") || err == nil && address.IsLoopback()
}

// checkSite keeps web pages out: those of another site by their Origin, and
// those whose name was pointed at this machine by their Host.
func checkSite(r *http.Request) error {
	if !isLoopback(&url.URL{Host: r.Host}) {
		return &statusError{http.StatusForbidden, "the Host is not this machine; use 127.0.0.1 or localhost"}
	}
	for _, value := range r.Header.Values("Origin") {
		if origin, err := url.Parse(value); err != nil || origin.Scheme != "http" || !isLoopback(origin) {
			return &statusError{http.StatusForbidden, "pages of other sites may not use this server"}
		}
	}
	return nil
}

var errNoToken = &statusError{http.StatusUnauthorized, "the bearer token is missing or wrong; set HANDOFF_TOKEN to the content of serve/token in the server's state folder"}

func hasToken(r *http.Request, wanted string) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(token), []byte(wanted)) == 1
}
