package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
	"github.com/weir/weir/benchmarks/pages/workload"
	"github.com/weir/weir/internal/testenv"
)

const visitors = 32

// signIn signs visitors up at s, and checks that the page at path names each of them.
func (s *server) signIn(path string) error {
	for i := range visitors {
		name := fmt.Sprintf("Visitor %02d", i)
		form := url.Values{"name": {name}, "email": {fmt.Sprint(i, "@example.com")}, "password": {"not a real password"}}
		cookie, err := s.exchange(http.MethodPost, "/en/sign-up", "", form.Encode())
		if err == nil {
			cookie, err = s.exchange(http.MethodGet, path, cookie, "") // this takes the flash message, if there is one
		}
		if err != nil {
			return err
		}
		page, err := fetch(s.addr, path, cookie)
		if err != nil || !bytes.Contains(page.plain, []byte(name)) {
			return errors.Join(fmt.Errorf("%s does not show %s", s.stack, name), err)
		}
		s.cookies = append(s.cookies, cookie)
	}
	return nil
}

// exchange sends a request and returns the visitor's cookie after it. A cookie jar would drop one that is Secure.
func (s *server) exchange(method, path, cookie, form string) (string, error) {
	request, _ := http.NewRequest(method, "http://"+s.addr+path, strings.NewReader(form))
	request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Cookie": {cookie}}
	res, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer res.Body.Close()
	if res.StatusCode >= http.StatusBadRequest {
		return "", fmt.Errorf("%s: %s %s: %s", s.stack, method, path, res.Status)
	}
	for _, set := range res.Cookies() {
		cookie = set.Name + "=" + set.Value
	}
	return cookie, nil
}

// reportSignedIn compares Weir's page for signed-in visitors with the peers' page for nobody in particular.
func (b *bench) reportSignedIn(w *workload.Workload) error {
	defer b.stop()
	b.redis = testenv.Redis(b.t).URL
	defer func() { b.redis = "" }()
	stacks, path := append([]string{"weir-signed-in"}, libraries...), w.Addresses()[0]
	if err := b.start(w, stacks...); err != nil {
		return err
	}
	weir := b.running[0]
	if _, err := b.sameContent(path); err != nil {
		return err
	}
	if err := weir.signIn(path); err != nil {
		return err
	}
	before, err := b.countCalls(weir)
	if err != nil {
		return err
	}
	rates, err := b.overHTTP(w, gzipped)
	if err != nil {
		return err
	}
	after, err := b.countCalls(weir)
	if err != nil {
		return err
	}
	fmt.Print("\n| Reference page, pages per CPU-second (Weir's lead); the peers' visitors are anonymous | gzip |\n|---|--:|\n")
	printRows(stacks, []results{rates})
	fmt.Printf("\nThe loader had made %d query before these %d pages, and made %d during them. Redis ran %d commands in that time, background work included.\n",
		before.queries, weir.pages, after.queries-before.queries, after.commands-before.commands)
	return nil
}

// reportShop compares a page that is not cached, and makes one query, for visitors who are signed in at both stacks.
func (b *bench) reportShop(w *workload.Workload) error {
	defer b.stop()
	stacks, addresses := []string{"weir", "quicktemplate"}, w.Addresses()
	if err := b.start(w, stacks...); err != nil {
		return err
	}
	for _, s := range b.running {
		if err := s.signIn(addresses[0]); err != nil {
			return err
		}
	}
	for _, address := range addresses[:10] { // the tenth is not sold in every language
		if _, err := b.sameContent(address); err != nil {
			return fmt.Errorf("%s: %w", address, err)
		}
	}
	rates, err := b.overHTTP(w, gzipped)
	if err != nil {
		return err
	}
	fmt.Print("\n| The shop's product page, signed in, pages per CPU-second (Weir's lead) | gzip |\n|---|--:|\n")
	printRows(stacks, []results{rates})
	return nil
}

type calls struct{ queries, commands int }

func (b *bench) countCalls(s *server) (c calls, err error) {
	res, err := http.Get("http://" + s.addr + "/en/queries")
	if err != nil {
		return c, err
	}
	defer res.Body.Close()
	if _, err := fmt.Fscan(res.Body, &c.queries); err != nil {
		return c, err
	}
	options, err := redis.ParseURL(b.redis)
	if err != nil {
		return c, err
	}
	client := redis.NewClient(options)
	defer client.Close()
	stats, err := client.InfoMap(context.Background(), "commandstats").Result()
	for command, counts := range stats["Commandstats"] {
		// These are what this client itself sends.
		if name, _, _ := strings.Cut(strings.TrimPrefix(command, "cmdstat_"), "|"); name != "hello" && name != "client" && name != "info" {
			count, _, _ := strings.Cut(strings.TrimPrefix(counts, "calls="), ",")
			n, _ := strconv.Atoi(count)
			c.commands += n
		}
	}
	return c, err
}
