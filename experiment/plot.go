package experiment

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/beevik/etree"
)

// The plot's measures, in pixels.
const (
	plotLeft, plotTop = 80.0, 44.0
	plotHeight        = 340.0
	boxWidth, boxStep = 22.0, 34.0
	groupGap          = 36.0
	charWidth         = 7.5
	legendStep        = 20.0
)

const plotStyle = `
text { font: 13px sans-serif; fill: #1f2933 }
line, rect.box, circle { stroke: #1f2933 }
circle { fill: none }
.median { stroke-width: 2 }
.grid { stroke: #c9cfd6 }
.fine { stroke: #eef0f3 }
.title { font-size: 15px; font-weight: bold }
.tick { text-anchor: end }
.subject { text-anchor: middle; font-weight: bold }
`

// colour returns that of the i-th approach. The first eight are Okabe and Ito's,
// which colour-blind readers can tell apart.
func colour(i int) string {
	colours := [...]string{"#e69f00", "#56b4e9", "#009e73", "#f0e442", "#0072b2", "#d55e00", "#cc79a7", "#999999", "#ffffff", "#8c6d31"}
	return colours[i%len(colours)]
}

// A canvas is an SVG picture whose height spans whole decades of seconds.
type canvas struct {
	svg       *etree.Element
	low, high float64 // exponents of ten
}

// plot draws a box of ACTs for each subject and approach, on a log scale. It uses
// no plotting library, since that would slow the start of every command.
func plot(summaries []Summary) ([]byte, error) {
	doc := etree.NewDocument()
	c := canvas{svg: doc.CreateElement("svg"), low: math.Inf(1), high: math.Inf(-1)}
	var subjects, approaches []string
	for _, s := range summaries {
		subjects, approaches = withName(subjects, s.Subject), withName(approaches, s.Approach)
		c.low, c.high = min(c.low, math.Floor(exponent(s.ACT.Min))), max(c.high, math.Floor(exponent(s.ACT.Max))+1)
	}
	if len(summaries) == 0 {
		c.low, c.high = 0, 1
	}
	boxes := boxStep * float64(len(approaches))
	group := max(boxes, widest(subjects)) + groupGap
	right := plotLeft + group*float64(len(subjects))
	const title = "Average comparison time (ACT), log scale"
	width := max(right+legendStep*3+widest(approaches), plotLeft+charWidth*float64(len(title))+groupGap)
	height := plotTop + max(plotHeight, legendStep*float64(len(approaches))) + groupGap

	c.svg.CreateAttr("xmlns", "http://www.w3.org/2000/svg")
	c.svg.CreateAttr("viewBox", fmt.Sprintf("0 0 %g %g", width, height))
	place(c.svg, "width height", width, height)
	c.svg.CreateElement("title").SetText(title)
	c.svg.CreateElement("style").SetText(plotStyle)
	c.add("rect", "page", "width height", width, height).CreateAttr("fill", "white")
	c.text("title", plotLeft, plotTop-20, title)
	c.axis(right)
	for i, name := range subjects {
		c.text("subject", plotLeft+group*(float64(i)+0.5), plotTop+plotHeight+22, name)
	}
	for i, name := range approaches {
		y := plotTop + legendStep*float64(i)
		c.add("rect", "box", "x y width height", right+legendStep, y, 12, 12).CreateAttr("fill", colour(i))
		c.text("legend", right+legendStep*2, y+11, name)
	}
	for _, s := range summaries {
		i := slices.Index(approaches, s.Approach)
		c.box(plotLeft+group*float64(slices.Index(subjects, s.Subject))+(group-boxes)/2+boxStep*(float64(i)+0.5), s, colour(i))
	}
	doc.Indent(1)
	return doc.WriteToBytes()
}

func withName(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

func widest(names []string) (width float64) {
	for _, name := range names {
		width = max(width, charWidth*float64(utf8.RuneCountInString(name)))
	}
	return width
}

// exponent is finite even for the 0 that a coarse clock can read.
func exponent(seconds float64) float64 { return math.Log10(max(seconds, 1e-9)) }

func (c canvas) y(seconds float64) float64 {
	return plotTop + plotHeight*(c.high-exponent(seconds))/(c.high-c.low)
}

// place sets the attributes, named in one string, to numbers.
func place(e *etree.Element, names string, values ...float64) {
	for i, name := range strings.Fields(names) {
		e.CreateAttr(name, fmt.Sprintf("%.1f", values[i]))
	}
}

func (c canvas) add(tag, class, names string, values ...float64) *etree.Element {
	e := c.svg.CreateElement(tag)
	e.CreateAttr("class", class)
	place(e, names, values...)
	return e
}

func (c canvas) text(class string, x, y float64, content string) {
	c.add("text", class, "x y", x, y).SetText(content)
}

func (c canvas) level(class string, left, right, seconds float64) {
	c.add("line", class, "x1 y1 x2 y2", left, c.y(seconds), right, c.y(seconds))
}

func (c canvas) axis(right float64) {
	for decade := c.low; decade <= c.high; decade++ {
		for digit := 1.0; digit == 1 || digit < 10 && decade < c.high; digit++ {
			class, v := "fine", digit*math.Pow(10, decade)
			if digit == 1 {
				class = "grid"
			}
			c.level(class, plotLeft, right, v)
			if digit == 1 || c.high-c.low <= 3 && (digit == 2 || digit == 5) {
				c.text("tick", plotLeft-8, c.y(v)+4, duration(v).String())
			}
		}
	}
}

func duration(seconds float64) time.Duration { return time.Duration(math.Round(seconds * 1e9)) }

// box draws Tukey's box: the whiskers reach the last runs within one and a half
// times its height, and a run beyond them is a circle.
func (c canvas) box(x float64, s Summary, fill string) {
	reach, low, high := 1.5*(s.ACT.Q3-s.ACT.Q1), s.ACT.Q1, s.ACT.Q3
	for _, act := range s.acts {
		if act < s.ACT.Q1-reach || act > s.ACT.Q3+reach {
			c.add("circle", "outlier", "cx cy r", x, c.y(act), 2.5)
		} else {
			low, high = min(low, act), max(high, act)
		}
	}
	c.add("line", "whisker", "x1 y1 x2 y2", x, c.y(low), x, c.y(high))
	c.level("whisker", x-boxWidth/4, x+boxWidth/4, low)
	c.level("whisker", x-boxWidth/4, x+boxWidth/4, high)
	box := c.add("rect", "box", "x y width height", x-boxWidth/2, c.y(s.ACT.Q3), boxWidth, max(1, c.y(s.ACT.Q1)-c.y(s.ACT.Q3)))
	box.CreateAttr("fill", fill)
	box.CreateElement("title").SetText(fmt.Sprintf("%s, %s: median %s in %d runs", s.Subject, s.Approach, duration(s.ACT.Median), s.Runs))
	c.level("median", x-boxWidth/2, x+boxWidth/2, s.ACT.Median)
}
