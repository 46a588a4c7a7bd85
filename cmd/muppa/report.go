package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"muppa/internal/format/folder"
	"muppa/internal/format/report"
	"muppa/pool"
)

type reportFlag struct {
	Report string `help:"Write a page that draws each mutant and shows what became of it." placeholder:"FILE.html"`
}

// Validate refuses, before any work is done, to replace what cannot be an earlier
// report. That also protects the requirement files and a folder's manifest.
func (f reportFlag) Validate() error {
	info, err := os.Stat(f.Report)
	if ext := strings.ToLower(filepath.Ext(f.Report)); err == nil && (!info.Mode().IsRegular() || ext != ".html" && ext != ".htm") {
		return fmt.Errorf("--report would replace %s, which is not an .html file", f.Report)
	}
	return nil
}

// write writes the report, if one is asked for. The score is nil after pruning alone.
func (f reportFlag) write(s *session, pruning *pool.Pruning, score *pool.Score, work workFlags) error {
	if f.Report == "" {
		return nil
	}
	if err := f.Validate(); err != nil { // -o may have written files since
		return err
	}
	if slices.ContainsFunc(pruning.Inputs(), func(input string) bool { return folder.SameFile(input, f.Report) }) {
		return fmt.Errorf("--report would replace %s, which is an input", f.Report)
	}
	_ = s.out.Flush() // the results need not wait for the witnesses
	page, err := report.HTML(s.ctx, pruning, score, report.Options{Work: work.work(s, "reporting"), Advice: advice, Hurry: s.finishing.Done()})
	if err == nil {
		err = os.MkdirAll(filepath.Dir(f.Report), 0o777)
	}
	if err == nil {
		err = folder.WriteFile(f.Report, page)
	}
	if err != nil {
		return fmt.Errorf("the report %s: %w", f.Report, err)
	}
	return nil
}
