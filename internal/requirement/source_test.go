package requirement_test

import (
	"strings"
	"testing"

	"muppa/internal/testing/oracle/rig"
	"muppa/pool"
	"muppa/verify"
)

func lamp() string { return rig.Sketch("int control, strategy;", "Lamp", "Lamp\nOff -> On") }

func TestTextThatHidesAQueryIsAnError(t *testing.T) {
	for _, c := range []struct{ text, place, cause string }{
		{"E<> Lamp.On\n/* note\nA[] Lamp.Off", "2:1", "this comment is never closed"},
		{"E<> Lamp.On /* note\nA[] Lamp.Off", "1:13", "this comment is never closed"},
		{"Pr[<=1](<> Lamp.On) /*/\nA[] Lamp.Off", "1:21", "this comment is never closed"},
		{"/* first\nA[] Lamp.Off\n/* second */\nE<> Lamp.On", "1:1", "this comment is not closed before the next one opens"},
		{"saveStrategy(\"s, S)\nA[] Lamp.Off", "1:14", "this string is not closed"},
		{"saveStrategy(\"s, S)\nA[] Lamp.Off\nsaveStrategy(t\", S)", "1:14", "this string is not closed"},
		{"E<> Lamp.On \\\nA[] Lamp.Off", "2:1", "a second query starts here"},
		{"E<> Lamp.On /* a\nb */ Lamp.On --> Lamp.Off", "2:6", "a second query starts here"},
		{"E<> Lamp.On A[] Lamp.Off", "1:13", "a second query starts here"},
		{"Pr[<=1](<> Lamp.On) \\\nA[] Lamp.Off", "2:1", "a second query starts here"},
		{"A\x00[\x00]\x00", "1:2", "this is a zero byte"},
	} {
		dir := t.TempDir()
		model, other := write(t, dir, "lamp.xml", lamp()), write(t, dir, "other.xml", lamp())
		requireError := func(how, want string, err error) {
			if err == nil || !strings.Contains(err.Error(), want+": "+c.cause) {
				t.Errorf("%q %s gives %v", c.text, how, err)
			}
		}
		_, err := verdicts(t, model, pool.Scope{Queries: []string{write(t, dir, "more.q", c.text)}})
		requireError("in --queries", "more.q:"+c.place, err)

		write(t, dir, "lamp.q", c.text)
		_, err = verdicts(t, model, pool.Scope{})
		requireError("beside the model", "lamp.q:"+c.place, err)
		_, _, err = pool.Check(t.Context(), other, model, pool.Scope{}, pool.Work{})
		requireError("beside the second model", "lamp.q:"+c.place, err)

		if !strings.Contains(c.text, "\x00") { // XML cannot hold it
			_, err = verdicts(t, write(t, dir, "inside.xml", withQueries(lamp(), "", c.text)), pool.Scope{})
			requireError("in a formula", "inside.xml: query 2, line "+strings.Replace(c.place, ":", ", column ", 1), err)
		}
	}
}

func TestMarkupThatHidesAQueryIsAnError(t *testing.T) {
	for queries, want := range map[string]string{
		"<query><formula>A[] true</formula><formula>A[] Lamp.Off</formula></query>": "query 1 holds more than one formula",
		"<query><formula>A[] true <br/> and Lamp.Off</formula></query>":             "query 1: its formula holds XML markup",
		"<query><formula>A[] true <?x ?> and Lamp.Off</formula></query>":            "query 1: its formula holds XML markup",
		"<formula>A[] Lamp.Off</formula>":                                           "a <formula> stands outside any <query>",
		"<query><formula>A[] true\nA[] Lamp.Off</formula></query>":                  "query 1, line 2, column 1: a second query",
	} {
		path := write(t, t.TempDir(), "lamp.xml", strings.Replace(lamp(), "</nta>", "<queries>"+queries+"</queries></nta>", 1))
		if _, err := verdicts(t, path, pool.Scope{}); err == nil || !strings.Contains(err.Error(), "lamp.xml: "+want) {
			t.Errorf("%s gives %v", queries, err)
		}
	}
}

func TestTextThatHidesNoQueryIsRead(t *testing.T) {
	for text, want := range map[string]verify.Verdict{
		"/* see src/*.c */ A[] Lamp.Off":          verify.Violated,
		"/* once:\nA[] true\n*/ A[] Lamp.Off":     verify.Violated,
		"// /* \"\nA[] Lamp.Off":                  verify.Violated,
		"// note&#13;A[] Lamp.Off":                verify.Violated,
		"A[] true <!-- note --> and\nLamp.Off":    verify.Violated,
		"control == 0 --&gt; Lamp.On":             verify.Violated,
		"A[] exists (control : int[0,1]) control": verify.Holds,
		"strategy S = control:\nA[] Lamp.Off":     verify.Skipped,
		"A[] (Lamp.On imply A[] Lamp.On)":         verify.Skipped,
		"A[] Lamp.Gone":                           verify.Skipped,
	} {
		xml := strings.Replace(lamp(), "</nta>", "<queries><query><formula>"+text+"</formula></query><query><formula>A[] true</formula></query></queries></nta>", 1)
		got, err := verdicts(t, write(t, t.TempDir(), "lamp.xml", xml), pool.Scope{})
		delete(got, "A[] true")
		for _, verdict := range got {
			if verdict != want {
				t.Errorf("%q gives %v", text, got)
			}
		}
		if err != nil || len(got) != 1 {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}
