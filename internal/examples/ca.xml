<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
	<declaration>// CA: one station that avoids collisions on an Ethernet-like medium. It listens,
// claims the medium with a short burst, and only then sends its frame. On a quiet
// medium it may still yield, so that waiting stations do not all claim at once.
//
// Outputs are broadcast and an idle station sends beacons, so it also runs on its own.

// Times, in byte times.
const int GAP = 12;      // the silence needed before a claim
const int SLOT = 64;     // a signal's round trip
const int JAM = 4;       // the jam signal is out
const int FRAME = 200;   // a frame is out
const int RETRY = 128;   // the earliest next attempt
const int GIVE_UP = 256; // the frame is retried or dropped
const int CYCLE = 400;   // the longest time between attempts

// From the host and the medium.
chan frame, carrier, collision;

// To the host and the medium.
broadcast chan beacon, listen, yield, claim, begin, end, jam, retry, drop;</declaration>
	<template>
		<name x="5" y="5">Station</name>
		<declaration>clock x; // since this attempt, or the frame itself, began</declaration>
		<location id="id0" x="0" y="0">
			<name x="-87" y="-49">Idle</name>
			<label kind="invariant" x="-87" y="-32">x &lt;= CYCLE</label>
			<label kind="comments">Nothing to send. A beacon goes out if that lasts a whole cycle.</label>
		</location>
		<location id="id1" x="289" y="0">
			<name x="298" y="-49">Ready</name>
			<label kind="invariant" x="298" y="-32">x &lt;= CYCLE</label>
		</location>
		<location id="id2" x="578" y="0">
			<name x="543" y="-51">Listening</name>
			<label kind="invariant" x="543" y="-34">x &lt;= GAP</label>
			<label kind="comments">The medium must stay quiet for one gap.</label>
		</location>
		<location id="id3" x="867" y="0">
			<name x="810" y="-51">Claiming</name>
			<label kind="invariant" x="810" y="-34">x &lt;= GAP + SLOT</label>
			<label kind="comments">A short burst reserves the medium, so that bursts collide and frames rarely do.</label>
		</location>
		<location id="id4" x="867" y="442">
			<name x="828" y="459">Sending</name>
			<label kind="invariant" x="828" y="476">x &lt;= FRAME</label>
		</location>
		<location id="id5" x="680" y="221">
			<name x="700" y="204">Jamming</name>
			<label kind="invariant" x="700" y="221">x &lt;= GAP + SLOT + JAM</label>
			<label kind="comments">Noise makes sure that the other sender notices too.</label>
		</location>
		<location id="id6" x="374" y="221">
			<name x="259" y="183">Backoff</name>
			<label kind="invariant" x="259" y="200">x &lt;= GIVE_UP</label>
		</location>
		<init ref="id0"/>
		<transition>
			<source ref="id0"/>
			<target ref="id1"/>
			<label kind="guard" x="111" y="5">x &lt; CYCLE</label>
			<label kind="synchronisation" x="111" y="22">frame?</label>
		</transition>
		<transition>
			<source ref="id0"/>
			<target ref="id1"/>
			<label kind="guard" x="108" y="-72">x &gt;= CYCLE</label>
			<label kind="synchronisation" x="108" y="-55">beacon!</label>
			<nail x="68" y="-77"/>
			<nail x="221" y="-77"/>
		</transition>
		<transition>
			<source ref="id0"/>
			<target ref="id0"/>
			<label kind="synchronisation" x="-129" y="28">carrier?</label>
			<nail x="-68" y="8"/>
			<nail x="-60" y="51"/>
		</transition>
		<transition>
			<source ref="id1"/>
			<target ref="id2"/>
			<label kind="synchronisation" x="408" y="-39">listen!</label>
			<label kind="assignment" x="408" y="-22">x = 0</label>
		</transition>
		<transition>
			<source ref="id2"/>
			<target ref="id6"/>
			<label kind="guard" x="481" y="51">x &lt; GAP</label>
			<label kind="synchronisation" x="481" y="68">carrier?</label>
			<nail x="416" y="76"/>
		</transition>
		<transition>
			<source ref="id2"/>
			<target ref="id6"/>
			<label kind="guard" x="572" y="62">x &gt;= GAP</label>
			<label kind="synchronisation" x="572" y="79">yield!</label>
			<nail x="552" y="144"/>
		</transition>
		<transition>
			<source ref="id2"/>
			<target ref="id3"/>
			<label kind="guard" x="693" y="5">x &gt;= GAP</label>
			<label kind="synchronisation" x="693" y="22">claim!</label>
		</transition>
		<transition>
			<source ref="id3"/>
			<target ref="id4"/>
			<label kind="guard" x="872" y="124">x &gt;= GAP + SLOT</label>
			<label kind="synchronisation" x="872" y="141">begin!</label>
			<label kind="assignment" x="872" y="158">x = 0</label>
		</transition>
		<transition>
			<source ref="id3"/>
			<target ref="id5"/>
			<label kind="synchronisation" x="766" y="127">collision?</label>
		</transition>
		<transition>
			<source ref="id4"/>
			<target ref="id0"/>
			<label kind="guard" x="680" y="447">x &gt;= FRAME</label>
			<label kind="synchronisation" x="680" y="464">end!</label>
			<nail x="0" y="442"/>
		</transition>
		<transition>
			<source ref="id4"/>
			<target ref="id5"/>
			<label kind="guard" x="703" y="343">x &lt; SLOT</label>
			<label kind="synchronisation" x="703" y="360">collision?</label>
		</transition>
		<transition>
			<source ref="id5"/>
			<target ref="id6"/>
			<label kind="synchronisation" x="515" y="226">jam!</label>
		</transition>
		<transition>
			<source ref="id6"/>
			<target ref="id1"/>
			<label kind="guard" x="252" y="110">x &gt;= RETRY</label>
			<label kind="synchronisation" x="252" y="127">retry!</label>
		</transition>
		<transition>
			<source ref="id6"/>
			<target ref="id0"/>
			<label kind="guard" x="228" y="226">x &gt;= GIVE_UP</label>
			<label kind="synchronisation" x="228" y="243">drop!</label>
			<nail x="170" y="221"/>
		</transition>
		<transition>
			<source ref="id6"/>
			<target ref="id6"/>
			<label kind="synchronisation" x="348" y="302">carrier?</label>
			<nail x="348" y="297"/>
			<nail x="408" y="297"/>
		</transition>
	</template>
	<system>system Station;</system>
	<queries>
		<query>
			<formula>A[] not deadlock
			</formula>
			<comment>The station never gets stuck.
			</comment>
		</query>
		<query>
			<formula>E&lt;&gt; Station.Sending and Station.x == FRAME
			</formula>
			<comment>A whole frame can be sent.
			</comment>
		</query>
		<query>
			<formula>E&lt;&gt; Station.Backoff
			</formula>
			<comment>The station can yield on a quiet medium.
			</comment>
		</query>
		<query>
			<formula>A[] not Station.Jamming
			</formula>
			<comment>A station that is alone never jams.
			</comment>
		</query>
		<query>
			<formula>A[] Station.Claiming imply Station.x &gt;= GAP
			</formula>
			<comment>No claim is made before a whole gap of silence.
			</comment>
		</query>
		<query>
			<formula>Station.Claiming --&gt; Station.Sending
			</formula>
			<comment>A claim that nobody contests leads to a frame.
			</comment>
		</query>
		<query>
			<formula>Station.Sending --&gt; Station.Idle
			</formula>
			<comment>The medium is always released.
			</comment>
		</query>
	</queries>
</nta>
