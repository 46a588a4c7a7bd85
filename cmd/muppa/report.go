package main

import (
	"fmt"
	"os"
	"path/filepath"

	"muppa/internal/format/folder"
	"muppa/internal/format/report"
	"muppa/pool"
	"muppa/score"
)

type reportFlag struct {
	Report string `help:"Write a page that draws each mutant and shows what became of it." placeholder:"FILE.html"`
}

// check refuses to replace an input, or without force anything but an earlier report.
func (f reportFlag) check(inputs []string, force bool) error {
	if f.Report == "" {
		return nil
	}
	if err := (folder.FileTarget{Path: f.Report, Force: force, Inputs: inputs}).Check(report.HeadSize, report.IsPage); err != nil {
		return fmt.Errorf("--report: %w", err)
	}
	return nil
}

// write writes the report, if one is asked for. The score is nil after pruning alone.
func (f reportFlag) write(s *session, pruning *pool.Pruning, scored *score.Result, work workFlags, force bool) error {
	if f.Report == "" {
		return nil
	}
	_ = s.out.Flush() // the results need not wait for the witnesses
	page, err := report.HTML(s.ctx, pruning, scored, report.Options{Work: work.work(s, "reporting"), Hurry: s.finishing.Done()})
	if refusal := f.check(pruning.Inputs(), force); refusal != nil { // the file may have appeared during the run
		return refusal
	}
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
