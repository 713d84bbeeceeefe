package admin

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/weir/weir/internal/database"
)

// tokenFile is the name of the file in the data folder that holds a generated token.
const tokenFile = "admin-token"

// OwnerToken returns the token that is kept in the data folder. If there is none it makes one,
// readable only by this user, and reports that, so that the caller prints it this once.
func OwnerToken(dataDir string) (token string, created bool, err error) {
	path := filepath.Join(dataDir, tokenFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = writeOnce(path, rand.Text()+"\n")
		if created = err == nil; created || errors.Is(err, fs.ErrExist) {
			text, err = os.ReadFile(path)
		}
	}
	if err != nil {
		return "", false, fmt.Errorf("admin token: %w", err)
	}
	if token = strings.TrimSpace(string(text)); token == "" {
		return "", false, fmt.Errorf("admin token: %s is empty; delete it to get a new token", path)
	}
	return token, created, nil
}

// writeOnce makes a file appear whole or not at all. Of servers that start together, one wins.
func writeOnce(path, text string) error {
	if err := database.MakeDataDir(filepath.Dir(path)); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), tokenFile+"-*") // mode 0600
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(text)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Link(draft.Name(), path)
}

// SignInLink returns the address that signs a token in at the admin listener on addr.
// The token is in the fragment, which browsers send to no server and so to no log.
func SignInLink(addr, token string) string {
	if host, port, err := net.SplitHostPort(addr); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		addr = net.JoinHostPort("localhost", port)
	}
	return "http://" + addr + "/#token=" + url.QueryEscape(token)
}
