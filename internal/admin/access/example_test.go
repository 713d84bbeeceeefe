package access_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"os"

	"github.com/weir/weir/internal/admin/access"
	"github.com/weir/weir/internal/database"
)

func Example() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "weir")
	defer os.RemoveAll(dir)
	db, err := database.Open(ctx, "", dir, slog.Default())
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	keyring := access.New(db, "")
	secret, _ := keyring.Create(ctx, access.Token{Name: "polish", Role: access.Editor, Locales: []string{"pl"}})
	token, _ := keyring.Authenticate(ctx, secret)
	fmt.Println(token.Name, token.MayEdit("pl"), token.MayEdit("de"))
	// Output: polish true false
}
