package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// Each script hands "weir complete" the words typed so far, and completes file names if it offers nothing.
var completionScripts = map[string]string{
	"bash": `_weir() { COMPREPLY=($(weir complete -- "${COMP_WORDS[@]:1:COMP_CWORD}")); }
complete -o default -F _weir weir
`,
	"zsh": `_weir() { compadd -- $(weir complete -- "${(@)words[2,CURRENT]}") || _files; }
compdef _weir weir
`,
	"fish": `complete -c weir -a '(weir complete -- (commandline -opc)[2..] (commandline -ct))'
`,
}

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (*completionCmd) Help() string {
	return `Add one of these to your shell's start-up file:

  eval "$(weir completion bash)"
  eval "$(weir completion zsh)"
  weir completion fish | source`
}

func (c *completionCmd) Run(con *console) error {
	_, err := io.WriteString(con.out, completionScripts[c.Shell])
	return err
}

type completeCmd struct {
	Words []string `arg:""`
}

// Run prints what the last word could become.
func (c *completeCmd) Run(con *console, line *kong.Context) error {
	before, word := c.Words[:len(c.Words)-1], c.Words[len(c.Words)-1]
	command := line.Model.Node
	for _, typed := range before {
		if i := slices.IndexFunc(command.Children, func(child *kong.Node) bool { return child.Name == typed }); i >= 0 {
			command = command.Children[i]
		}
	}
	for _, candidate := range candidates(command, before, word) {
		if candidate != "" && strings.HasPrefix(candidate, word) {
			fmt.Fprintln(con.out, candidate)
		}
	}
	return nil
}

func candidates(command *kong.Node, before []string, word string) (words []string) {
	for _, flag := range slices.Concat(command.AllFlags(true)...) {
		if len(before) > 0 && takesValue(flag, before[len(before)-1]) {
			return flag.EnumSlice()
		}
		if strings.HasPrefix(word, "-") {
			words = append(words, "--"+flag.Name)
		}
	}
	for _, child := range command.Children {
		if !child.Hidden {
			words = append(words, child.Name)
		}
	}
	for _, argument := range command.Positional {
		words = append(words, argument.EnumSlice()...)
	}
	return words
}

// takesValue reports whether typed names the flag, and the next word must be its value.
func takesValue(flag *kong.Flag, typed string) bool {
	return !flag.IsBool() && (typed == "--"+flag.Name || typed == "-"+string(flag.Short))
}
