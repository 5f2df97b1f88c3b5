// Package profile reads the output of go test -coverprofile.
package profile

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Block is one line of a profile.
type Block struct {
	File, Span     string
	NumStmt, Count int
}

// Parse calls visit for each block in r.
func Parse(r io.Reader, visit func(Block)) error {
	s := bufio.NewScanner(r)
	if !s.Scan() || !strings.HasPrefix(s.Text(), "mode: ") {
		return fmt.Errorf("missing mode line")
	}
	for n := 2; s.Scan(); n++ {
		b, err := parseLine(s.Text())
		if err != nil {
			return fmt.Errorf("line %d: %w", n, err)
		}
		visit(b)
	}
	return s.Err()
}

func parseLine(line string) (b Block, err error) {
	var stmts string
	b.File, line, _ = strings.Cut(line, ":")
	b.Span, line, _ = strings.Cut(line, " ")
	stmts, line, _ = strings.Cut(line, " ")
	if b.NumStmt, err = strconv.Atoi(stmts); err != nil {
		return b, err
	}
	b.Count, err = strconv.Atoi(line)
	return b, err
}
