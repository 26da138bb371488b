package control

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"time"
)

var errNoAnswer = errors.New("the launch does not answer; if it is suspended, bring it back with fg")

// SendHook passes a hook call to the launch id. For a permission request that
// the launch relays, it waits for the decision.
func SendHook(id string, hook Hook) (Decision, error) {
	r, err := call(id, request{Hook: &hook}, permissionWait)
	return r.Decision, err
}

// SendRestart restarts the client of the launch id and says what came of it.
func SendRestart(id string, restart Restart) (outcome string, err error) {
	// A suspended launch would act on the request when it woke, long after we gave up.
	if _, err := call(id, request{}, 0); err != nil {
		return "", err
	}
	r, err := call(id, request{Restart: &restart}, restartWait)
	return r.Outcome, err
}

func call(id string, req request, pendingWait time.Duration) (response, error) {
	launch, err := loadRecord(id)
	if err != nil {
		return response{}, err
	}
	conn, err := dialSocket(launch.Socket)
	if err != nil {
		if errors.Is(err, fs.ErrNotExist) || isRefused(err) {
			launch.remove() // left by a launch that was killed
		}
		return response{}, err
	}
	defer func() { _ = conn.Close() }()

	_ = conn.SetDeadline(time.Now().Add(answerWait))
	err = json.NewEncoder(conn).Encode(req)
	for decoder := json.NewDecoder(conn); err == nil; {
		var r response
		switch err = decoder.Decode(&r); {
		case err != nil:
		case r.Error != "":
			return response{}, errors.New(r.Error)
		case r.Pending:
			_ = conn.SetDeadline(time.Now().Add(pendingWait))
		default:
			return r, nil
		}
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return response{}, errNoAnswer
	}
	return response{}, fmt.Errorf("the launch ended before it answered: %w", err)
}

func isRefused(err error) bool {
	const refusedOnWindows = syscall.Errno(10061)
	return errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, refusedOnWindows)
}

// Launches returns the launches that are alive.
func Launches() ([]Status, error) {
	ids, err := launchIDs()
	if err != nil {
		return nil, err
	}
	var launches []Status
	for _, id := range ids {
		switch r, err := call(id, request{}, 0); {
		case err == nil:
			launches = append(launches, r.Status)
		case errors.Is(err, errNoAnswer):
			launches = append(launches, Status{ID: id, State: "suspended"})
		}
	}
	return launches, nil
}

// Matching returns the launches whose id, or whose session's id, begins with prefix.
func Matching(launches []Status, prefix string) (matches []Status) {
	prefix = strings.ToLower(prefix)
	for _, launch := range launches {
		if strings.HasPrefix(launch.ID, prefix) || strings.HasPrefix(launch.SessionID, prefix) {
			matches = append(matches, launch)
		}
	}
	return matches
}
