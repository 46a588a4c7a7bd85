package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// labels returns tck-reach's arguments for the line "#labels=a:b" of a model. With no
// such line it explores everything and reaches nothing.
func labels(tck string) []string {
	for line := range strings.Lines(tck) {
		if list, found := strings.CutPrefix(strings.TrimSpace(line), "#labels="); found && list != "" {
			return []string{"-l", strings.ReplaceAll(list, ":", ",")}
		}
	}
	return nil
}

// safety returns the verdict of tck-reach as one on the query that the labels are never
// reached together, and "" for none.
func (m measurement) safety() string {
	return map[string]string{"true": "violated", "false": "holds"}[m.statistic("REACHABLE")]
}

// A search is one way to run tck-reach.
type search struct {
	name string
	command
}

// fastestSearch tries each algorithm in each order, and returns the verdicts of those that
// finish. One is given up once it is clearly slower than an earlier one.
func (b *bench) fastestSearch(path string) (fastest search, verdicts []string) {
	tck, err := os.ReadFile(path)
	if !b.ok(err) {
		return fastest, nil
	}
	fastest.name = absent
	best := b.limit
	for _, algorithm := range []string{"aLU-covreach", "covreach"} {
		for _, order := range []string{"bfs", "dfs"} {
			c := b.tchecker("tck-reach", slices.Concat([]string{"-a", algorithm, "-s", order}, labels(string(tck)), []string{path})...)
			c.megabytes, c.limit = b.megabytes, min(b.limit, best*3/2+time.Second/10)
			m := b.measure(c)
			if m.safety() == "" {
				if m.Status > 0 {
					b.ok(fmt.Errorf("tck-reach -a %s -s %s on %s: %.300s", algorithm, order, path, m.Complaint))
				}
				continue
			}
			verdicts = append(verdicts, m.safety())
			if took := time.Duration(m.Seconds * float64(time.Second)); took < best {
				c.limit = b.limit
				best, fastest = took, search{algorithm + ", " + order, c}
			}
		}
	}
	return fastest, verdicts
}

// slowSeconds is the time of tck-reach above which starting a process plays no part.
const slowSeconds = 0.1

func (b *bench) reach() {
	files := b.inputs(b.networks, "networks")
	if files == nil {
		return
	}
	b.note("`muppa verify`, and the fastest of `tck-reach` with `covreach` and `aLU-covreach`, each breadth first and depth first. Each tool reads the network in its own format. The time ratio is tck-reach's over muppa's, and the memory ratio is muppa's over tck-reach's.")
	b.head("Network", "Verdict", "muppa", "Memory", "States", "Fastest search", "tck-reach", "Memory", "States", "Time ratio", "Memory ratio")
	var times, memories []float64
	for _, file := range files {
		fastest, verdicts := b.fastestSearch(strings.TrimSuffix(file, filepath.Ext(file)) + ".tck")
		own := b.muppa("verify", file, "--json")
		own.megabytes = b.megabytes
		m := b.race(own, fastest.command)
		r, verdict := b.result(m[0]), undecided
		if len(r.Results) > 0 {
			verdict = r.Results[0].Verdict
		}
		if verdict == undecided {
			m[0].Killed, verdicts = true, nil // its time is only a lower bound
		}
		for _, theirs := range slices.Compact(verdicts) {
			b.expect("muppa verify beside tck-reach on "+file, verdict, theirs)
		}
		b.row(stem(file), verdict, m[0].time(), m[0].memory(), strconv.Itoa(r.States),
			fastest.name, m[1].time(), m[1].memory(), m[1].statistic("STORED_STATES"), m[1].over(m[0]), ratio(float64(m[0].Bytes), float64(m[1].Bytes)))
		if m[1].Seconds > slowSeconds && verdict != undecided {
			times, memories = append(times, m[1].Seconds/m[0].Seconds), append(memories, float64(m[0].Bytes)/float64(max(1, m[1].Bytes)))
		}
	}
	if len(times) == 0 {
		return
	}
	sum := 0.0
	for _, memory := range memories {
		sum += memory
	}
	b.note("On the %d networks that muppa decides and tck-reach takes over %s for, the time ratio is at least %s. The memory ratio is at most %s, and %s on average.",
		len(times), duration(slowSeconds), ratio(slices.Min(times), 1), ratio(slices.Max(memories), 1), ratio(sum, float64(len(memories))))
}
