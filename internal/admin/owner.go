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

// minTokenLength keeps a token that is chosen at random beyond guessing.
const minTokenLength = 16

// CheckOwnerToken refuses a token that is short enough to guess. The error reads on from the token's name.
func CheckOwnerToken(token string) error {
	if len(strings.TrimSpace(token)) < minTokenLength {
		return fmt.Errorf("must have at least %d characters; make one with: openssl rand -hex 24", minTokenLength)
	}
	return nil
}

// AnnounceToken tells of a token that [OwnerToken] has just made. Only a terminal is shown the
// token itself: a file, a pipe or a journal keeps it, and others read those.
func AnnounceToken(out *os.File, dataDir, adminURL, token string) {
	if info, err := out.Stat(); err == nil && info.Mode()&fs.ModeCharDevice != 0 {
		fmt.Fprintf(out, "Admin token, shown this once: %s\nSign in: %s\n", token, SignInLink(adminURL, token))
		return
	}
	path, _ := filepath.Abs(filepath.Join(dataDir, tokenFile))
	fmt.Fprintf(out, "A new admin token is in %s\n", path)
}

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
	if token = strings.TrimSpace(string(text)); len(token) < minTokenLength {
		return "", false, fmt.Errorf("admin token: %s is empty or under %d characters; delete it to get a new token", path, minTokenLength)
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

// SignInLink returns the address that signs a token in at the admin listener's URL.
// The token is in the fragment, which browsers send to no server and so to no log.
func SignInLink(adminURL, token string) string {
	scheme, addr, _ := strings.Cut(adminURL, "://")
	if host, port, err := net.SplitHostPort(addr); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		addr = net.JoinHostPort("localhost", port)
	}
	return scheme + "://" + addr + "/#token=" + url.QueryEscape(token)
}
