package main

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"muppa/uppaal/compile"
)

// popValue takes the value of a flag, even one that kong would take for a flag.
func popValue(ctx *kong.DecodeContext) (text string, err error) {
	if next := ctx.Scan.Peek().String(); len(next) > 1 && next[0] == '-' && '0' <= next[1] && next[1] <= '9' {
		return ctx.Scan.Pop().String(), nil
	}
	err = ctx.Scan.PopValueInto("a", &text)
	return text, err
}

// decodeDuration reads "90s" or "5m", and a bare number as seconds.
func decodeDuration(ctx *kong.DecodeContext, target reflect.Value) error {
	text, err := popValue(ctx)
	if err != nil {
		return err
	}
	unit := ""
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		unit = "s"
	}
	d, err := time.ParseDuration(text + unit)
	if err != nil || d <= 0 {
		return fmt.Errorf("expected a time above 0, such as 90s or 5m, found %q", text)
	}
	target.SetInt(int64(d))
	return nil
}

// decodeCount reads a number from 1 to that in the tag "most".
func decodeCount(ctx *kong.DecodeContext, target reflect.Value) error {
	text, err := popValue(ctx)
	if err != nil {
		return err
	}
	most, _ := ctx.Value.Tag.GetInt("most")
	most = cmp.Or(most, 1_000_000_000)
	n, err := strconv.ParseInt(text, 10, 0)
	if err != nil || n < 1 || n > most {
		return fmt.Errorf("expected a number from 1 to %d, found %q", most, text)
	}
	target.SetInt(n)
	return nil
}

// decodeChoice reads one of the words in the tag "choices", or several into a slice.
func decodeChoice(ctx *kong.DecodeContext, target reflect.Value) error {
	text, err := popValue(ctx)
	if err != nil {
		return err
	}
	words, choices := []string{text}, strings.Split(ctx.Value.Tag.Get("choices"), ",")
	if target.Kind() == reflect.Slice {
		words = strings.Split(text, ",")
		target.Set(reflect.AppendSlice(target, reflect.ValueOf(words)))
	} else {
		target.SetString(text)
	}
	for _, word := range words {
		if !slices.Contains(choices, word) {
			return fmt.Errorf("%q is not one of %s%s", word, strings.Join(choices, ", "), compile.Suggestion(word, choices))
		}
	}
	return nil
}

// A share is a number from 0 to 1, which may be written as a percentage.
type share float64

// Decode takes a bare number from 2 up as a percentage. One just above 1 is more
// likely a slip, and as a percentage would let every score pass.
func (p *share) Decode(ctx *kong.DecodeContext) error {
	text, err := popValue(ctx)
	if err != nil {
		return err
	}
	number, percent := strings.CutSuffix(text, "%")
	v, err := strconv.ParseFloat(number, 64)
	if err == nil && (percent || v >= 2) {
		v, err = strconv.ParseFloat(number+"e-2", 64) // dividing would round a second time
	}
	if err != nil || !(0 <= v && v <= 1) {
		return fmt.Errorf("expected a share such as 0.8 or 80%%, found %q", text)
	}
	*p = share(v)
	return nil
}
