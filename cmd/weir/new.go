package main

import (
	"errors"
	"fmt"

	"github.com/weir/weir/cmd/weir/internal/scaffold"
)

type newCmd struct {
	Dir    string `arg:"" help:"The folder to write. No file in it is overwritten."`
	Blank  bool   `help:"Write one page in one language, in place of the demo."`
	Go     bool   `help:"Add a Go program with a loader and tests."`
	Module string `placeholder:"PATH" help:"The module's path, with --go. Default: the folder's name."`
}

func (c *newCmd) Validate() error {
	if c.Module != "" && !c.Go {
		return errors.New("--module needs --go")
	}
	return nil
}

func (c *newCmd) Run(con *console) error {
	err := scaffold.Write(c.Dir, scaffold.Config{Blank: c.Blank, Go: c.Go, Module: c.Module, Version: moduleVersion()})
	if err != nil {
		return err
	}
	next := "weir dev"
	if c.Go {
		next = "go mod tidy\n  weir dev"
	}
	what := "a site in five languages"
	if c.Blank {
		what = "a blank site"
	}
	_, err = fmt.Fprintf(con.out, "Wrote %s. To see it:\n\n  cd %s\n  %s\n", what, c.Dir, next)
	return err
}
