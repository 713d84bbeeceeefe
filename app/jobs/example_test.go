package jobs_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/store"
)

// In a site, site.Jobs() is the runner, and site.Run starts and stops it.
func Example() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "weir")
	defer os.RemoveAll(dir)
	db, err := store.Open(ctx, store.Config{Dir: dir})
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	runner, _ := jobs.New(jobs.Config{Store: db})

	type Welcome struct{ To string }
	sent := make(chan string)
	welcome, _ := jobs.Define(runner, "welcome", func(_ context.Context, job jobs.Job[Welcome]) error {
		sent <- job.Args.To
		return nil
	}, jobs.Options{Queue: "mail"})

	if err := runner.Start(ctx); err != nil {
		log.Fatal(err)
	}
	defer func() { _ = runner.Stop(ctx) }()

	if err := welcome.Enqueue(ctx, Welcome{To: "new@example.com"}, jobs.Key("user 7")); err != nil {
		log.Fatal(err)
	}
	fmt.Println("welcomed", <-sent)
	// Output: welcomed new@example.com
}
