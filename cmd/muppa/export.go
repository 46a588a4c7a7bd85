package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"muppa/internal/format/cdl"
	"muppa/internal/format/export"
	"muppa/internal/format/folder"
	"muppa/internal/format/text"
	"muppa/pool"
	"muppa/stbe"
	"muppa/uppaal/compile"
)

type exportCommand struct {
	Input    string      `arg:"" help:"A UPPAAL model, or a .cdl file."`
	To       string      `help:"For a model, tchecker or dot. For a .cdl file, uppaal or svg." type:"choice" choices:"tchecker,dot,uppaal,svg" required:"" placeholder:"FORMAT"`
	Output   string      `help:"Write to this file, not to standard output." short:"o" placeholder:"FILE"`
	Replace  forceFlag   `embed:""`
	Property string      `help:"The CDL property to write, if the file has several." placeholder:"NAME"`
	Scope    scopeFlags  `embed:""`
	Limits   budgetFlags `embed:""`
}

func (*exportCommand) Help() string {
	return `Examples:

	muppa export model.xml --to tchecker --actions-only -o model.tck
	muppa export model.xml --to dot | dot -Tsvg > model.svg
	muppa export timing.cdl --to uppaal --property Prompt -o observer.xml`
}

func (c *exportCommand) run(s *session) (status, error) {
	if err := c.checkFlags(); err != nil {
		return badInput, err
	}
	var content []byte
	var err error
	switch c.To {
	case "tchecker":
		content, err = c.tchecker(s)
	case "dot":
		content, err = c.dot(s)
	case "uppaal":
		content, err = c.observer(s, (*cdl.Observer).WriteUPPAAL)
	default:
		content, err = c.observer(s, (*cdl.Observer).WriteSVG)
	}
	if errors.Is(err, stbe.ErrStates) || errors.Is(err, stbe.ErrMemory) {
		s.say("%s", pool.Reason{Err: err})
		return undecided, nil
	} else if err != nil {
		return badInput, err
	}
	return done, c.write(s, content)
}

// checkFlags refuses what the format would ignore.
func (c *exportCommand) checkFlags() error {
	scope, ofObserver := c.Scope.scope(), c.To == "uppaal" || c.To == "svg"
	switch extension := strings.ToLower(filepath.Ext(c.Input)); {
	case ofObserver && extension == ".xml":
		return fmt.Errorf("--to %s writes the observer of a .cdl file; a model goes to tchecker or dot", c.To)
	case !ofObserver && extension == ".cdl":
		return fmt.Errorf("--to %s writes a model; a .cdl file goes to uppaal or svg", c.To)
	case !ofObserver && c.Property != "":
		return errors.New("--property needs a .cdl file, with --to uppaal or svg")
	case ofObserver && scope.Process != "":
		return errors.New("--process needs a model, with --to tchecker or dot")
	case c.To != "tchecker" && (scope.ActionsOnly || len(scope.Observe)+len(scope.Queries)+len(scope.CDL) > 0):
		return errors.New("--actions-only, --observe, --queries and --cdl need --to tchecker")
	}
	return nil
}

func (c *exportCommand) target() folder.FileTarget {
	files := c.Scope.Files
	return folder.FileTarget{
		Path: c.Output, Force: c.Replace.Force, Inputs: slices.Concat([]string{c.Input}, pool.SiblingPaths(c.Input), files.Queries, files.CDL),
	}
}

func (c *exportCommand) tchecker(s *session) ([]byte, error) {
	// Unfolding can take long, so a file that cannot be its result is refused first.
	if err := c.target().Check(len(export.TCheckerHead), func(head []byte) bool { return string(head) == export.TCheckerHead }); err != nil {
		return nil, err
	}
	model, err := s.load(c.Input)
	if err != nil {
		return nil, err
	}
	models, err := model.Pool(c.Scope.scope())
	if err != nil {
		return nil, err
	}
	s.saySkipped(models.Comparison)
	content, err := export.TChecker(s.ctx, models.BaseModel, c.Limits.budget())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Input, err)
	}
	return content, nil
}

func (c *exportCommand) dot(s *session) ([]byte, error) {
	model, err := s.load(c.Input)
	if err != nil {
		return nil, err
	}
	templates := model.Document.Templates
	if name := c.Scope.Which.Process; name != "" {
		process, err := model.Process(name)
		if err != nil {
			return nil, fmt.Errorf("%s: --process: %w", c.Input, err)
		}
		templates = templates[model.TemplateOf(process):][:1]
	}
	return export.DOT(templates), nil
}

func (c *exportCommand) observer(s *session, write func(*cdl.Observer, io.Writer) error) ([]byte, error) {
	source, err := text.Read(c.Input)
	if err != nil {
		return nil, err
	}
	file, err := cdl.Parse(c.Input, source)
	if err != nil {
		return nil, err
	}
	for _, warning := range file.Warnings {
		s.say("warning: %v", warning)
	}
	var names []string
	for _, property := range file.Properties {
		if property.Name == c.Property || c.Property == "" && len(file.Properties) == 1 {
			var out bytes.Buffer
			err := write(property.Observer(), &out)
			return out.Bytes(), err
		}
		names = append(names, property.Name)
	}
	switch list := strings.Join(names, ", "); {
	case names == nil:
		return nil, fmt.Errorf("%s has no property", c.Input)
	case c.Property == "":
		return nil, fmt.Errorf("%s has several properties, so name one with --property: %s", c.Input, list)
	default:
		return nil, fmt.Errorf("%s has no property %s, only %s%s", c.Input, c.Property, list, compile.Suggestion(c.Property, names))
	}
}

func (c *exportCommand) write(s *session, content []byte) error {
	if c.Output == "" {
		return s.write(content, nil)
	}
	if err := c.target().CheckFor(content); err != nil {
		return err
	}
	return folder.WriteFile(c.Output, content)
}
