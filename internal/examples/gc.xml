<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
	<declaration>// GC: the gear controller of a dual-clutch gearbox. It meshes the next gear on
// the idle shaft, then hands the torque from one clutch to the other.
//
// Sensors only cut a step short or report a fault: without them each step ends
// on a timer. Commands are broadcast, so the controller also runs on its own.

// Times, in units of 10 ms.
const int REACT = 2;     // the controller issues a command
const int PRIME = 50;    // the oil pressure is up
const int DWELL = 30;    // the least time in a gear before a paddle counts
const int REVIEW = 100;  // the period of the shift schedule
const int TRAVEL = 5;    // the fastest that a fork can mesh
const int SYNC = 20;     // the first push ends
const int PAUSE = 4;     // after backing off: the second push starts
const int FORCE = 18;    // and ends
const int FILL = 8;      // after opening the valve: the clutch touches,
const int HANDOVER = 25; // carries all the torque,
const int SLIP = 45;     // and must stop slipping
const int RAMP = 10;     // after locking: the engine torque is back
const int CLEAR = 16;    // and the old gear is out
const int COOL = 300;    // a hot clutch has cooled

// From the driver, the workshop and the sensors.
chan lowPressure, paddle, meshed, jammed, locked, overheat, service;

// To the actuators, the engine and the dashboard.
broadcast chan pumpOn, ready, keep, shifting, moveFork, backOff, pushFork, refused;
broadcast chan fillClutch, cutTorque, crossOver, clamp, restoreTorque, freeFork;
broadcast chan shifted, openClutches, warn, restart;</declaration>
	<template>
		<name x="5" y="5">Gear</name>
		<declaration>clock x; // since the start of the current phase</declaration>
		<location id="id0" x="0" y="0">
			<name x="-39" y="-51">PowerOn</name>
			<label kind="invariant" x="-39" y="-34">x &lt;= REACT</label>
		</location>
		<location id="id1" x="0" y="153">
			<name x="-98" y="136">Priming</name>
			<label kind="invariant" x="-98" y="153">x &lt;= PRIME</label>
			<label kind="comments">The pump builds up oil pressure.</label>
		</location>
		<location id="id2" x="0" y="306">
			<name x="9" y="257">InGear</name>
			<label kind="invariant" x="9" y="274">x &lt;= REVIEW</label>
			<label kind="comments">One clutch drives the wheels; the other shaft is idle.</label>
		</location>
		<location id="id3" x="0" y="501">
			<name x="-39" y="518">Review</name>
			<label kind="invariant" x="-39" y="535">x &lt;= REACT</label>
			<label kind="comments">The shift schedule either keeps the gear or picks another.</label>
		</location>
		<location id="id4" x="221" y="501">
			<name x="182" y="518">Accepted</name>
			<label kind="invariant" x="182" y="535">x &lt;= REACT</label>
		</location>
		<location id="id5" x="442" y="501">
			<name x="388" y="450">Planned</name>
			<label kind="invariant" x="388" y="467">x &lt;= 2 * REACT</label>
		</location>
		<location id="id6" x="663" y="501">
			<name x="613" y="450">Synchronising</name>
			<label kind="invariant" x="613" y="467">x &lt;= SYNC</label>
			<label kind="comments">The fork presses the next gear onto the idle shaft.</label>
		</location>
		<location id="id7" x="663" y="654">
			<name x="598" y="671">Blocked</name>
			<label kind="invariant" x="598" y="688">x &lt;= SYNC + REACT</label>
			<label kind="comments">No sign of meshing: the teeth may stand tip to tip.</label>
		</location>
		<location id="id8" x="884" y="654">
			<name x="845" y="603">BackedOff</name>
			<label kind="invariant" x="845" y="620">x &lt;= PAUSE</label>
		</location>
		<location id="id9" x="1105" y="654">
			<name x="1125" y="637">Forcing</name>
			<label kind="invariant" x="1125" y="654">x &lt;= FORCE</label>
			<label kind="comments">A second push at full pressure, which meshes unless the fork jams.</label>
		</location>
		<location id="id10" x="1105" y="765">
			<name x="1036" y="782">Jammed</name>
			<label kind="invariant" x="1036" y="799">x &lt;= FORCE + REACT</label>
		</location>
		<location id="id11" x="1105" y="501">
			<name x="1040" y="450">Meshed</name>
			<label kind="invariant" x="1040" y="467">x &lt;= SYNC + REACT</label>
		</location>
		<location id="id12" x="1326" y="501">
			<name x="1291" y="518">Filling</name>
			<label kind="invariant" x="1291" y="535">x &lt;= FILL</label>
			<label kind="comments">Oil brings the oncoming clutch to its touch point.</label>
		</location>
		<location id="id13" x="1326" y="408">
			<name x="1346" y="391">Touching</name>
			<label kind="invariant" x="1346" y="408">x &lt;= FILL + REACT</label>
		</location>
		<location id="id14" x="1326" y="306">
			<name x="1276" y="255">Handover</name>
			<label kind="invariant" x="1276" y="272">x &lt;= HANDOVER</label>
			<label kind="comments">One clutch opens as the other closes.</label>
		</location>
		<location id="id15" x="1105" y="306">
			<name x="1114" y="257">Slipping</name>
			<label kind="invariant" x="1114" y="274">x &lt;= SLIP</label>
			<label kind="comments">The oncoming clutch pulls the engine to its new speed.</label>
		</location>
		<location id="id16" x="994" y="416">
			<name x="855" y="431">Clamping</name>
			<label kind="invariant" x="855" y="448">x &lt;= SLIP + REACT</label>
		</location>
		<location id="id17" x="884" y="306">
			<name x="819" y="255">Locked</name>
			<label kind="invariant" x="819" y="272">x &lt;= SLIP + REACT</label>
		</location>
		<location id="id18" x="595" y="306">
			<name x="560" y="255">Restoring</name>
			<label kind="invariant" x="560" y="272">x &lt;= RAMP</label>
		</location>
		<location id="id19" x="306" y="306">
			<name x="267" y="255">Clearing</name>
			<label kind="invariant" x="267" y="272">x &lt;= CLEAR</label>
			<label kind="comments">The old gear comes off the shaft that is now idle.</label>
		</location>
		<location id="id20" x="1105" y="0">
			<name x="1066" y="-51">Overheated</name>
			<label kind="invariant" x="1066" y="-34">x &lt;= REACT</label>
		</location>
		<location id="id21" x="773" y="0">
			<name x="719" y="-51">Open</name>
			<label kind="invariant" x="719" y="-34">x &lt;= 2 * REACT</label>
		</location>
		<location id="id22" x="442" y="0">
			<name x="407" y="-51">Cooling</name>
			<label kind="invariant" x="407" y="-34">x &lt;= COOL</label>
		</location>
		<location id="id23" x="221" y="153">
			<name x="189" y="170">LimpHome</name>
			<label kind="comments">No more shifts until the gearbox is serviced.</label>
		</location>
		<init ref="id0"/>
		<transition>
			<source ref="id0"/>
			<target ref="id1"/>
			<label kind="synchronisation" x="5" y="68">pumpOn!</label>
		</transition>
		<transition>
			<source ref="id1"/>
			<target ref="id2"/>
			<label kind="guard" x="-79" y="204">x &gt;= PRIME</label>
			<label kind="synchronisation" x="-79" y="221">ready!</label>
			<label kind="assignment" x="-79" y="238">x = 0</label>
		</transition>
		<transition>
			<source ref="id1"/>
			<target ref="id23"/>
			<label kind="synchronisation" x="66" y="158">lowPressure?</label>
		</transition>
		<transition>
			<source ref="id2"/>
			<target ref="id4"/>
			<label kind="guard" x="59" y="430">x &gt;= DWELL</label>
			<label kind="synchronisation" x="59" y="447">paddle?</label>
			<label kind="assignment" x="59" y="464">x = 0</label>
		</transition>
		<transition>
			<source ref="id2"/>
			<target ref="id3"/>
			<label kind="guard" x="5" y="386">x &gt;= REVIEW</label>
			<label kind="assignment" x="5" y="403">x = 0</label>
		</transition>
		<transition>
			<source ref="id3"/>
			<target ref="id2"/>
			<label kind="synchronisation" x="-72" y="486">keep!</label>
			<nail x="-85" y="450"/>
			<nail x="-85" y="357"/>
		</transition>
		<transition>
			<source ref="id3"/>
			<target ref="id4"/>
			<label kind="guard" x="77" y="506">x &lt; REACT</label>
		</transition>
		<transition>
			<source ref="id4"/>
			<target ref="id5"/>
			<label kind="synchronisation" x="298" y="506">shifting!</label>
		</transition>
		<transition>
			<source ref="id5"/>
			<target ref="id6"/>
			<label kind="synchronisation" x="519" y="506">moveFork!</label>
			<label kind="assignment" x="519" y="523">x = 0</label>
		</transition>
		<transition>
			<source ref="id6"/>
			<target ref="id11"/>
			<label kind="guard" x="772" y="506">x &gt;= TRAVEL</label>
			<label kind="synchronisation" x="772" y="523">meshed?</label>
		</transition>
		<transition>
			<source ref="id6"/>
			<target ref="id7"/>
			<label kind="guard" x="668" y="569">x &gt;= SYNC</label>
		</transition>
		<transition>
			<source ref="id7"/>
			<target ref="id8"/>
			<label kind="synchronisation" x="744" y="659">backOff!</label>
			<label kind="assignment" x="744" y="676">x = 0</label>
		</transition>
		<transition>
			<source ref="id8"/>
			<target ref="id9"/>
			<label kind="guard" x="958" y="659">x &gt;= PAUSE</label>
			<label kind="synchronisation" x="958" y="676">pushFork!</label>
		</transition>
		<transition>
			<source ref="id9"/>
			<target ref="id11"/>
			<label kind="guard" x="1110" y="569">x &gt;= FORCE</label>
		</transition>
		<transition>
			<source ref="id9"/>
			<target ref="id10"/>
			<label kind="synchronisation" x="1110" y="701">jammed?</label>
		</transition>
		<transition>
			<source ref="id10"/>
			<target ref="id2"/>
			<label kind="synchronisation" x="925" y="770">refused!</label>
			<label kind="assignment" x="925" y="787">x = 0</label>
			<nail x="-170" y="765"/>
			<nail x="-170" y="306"/>
		</transition>
		<transition>
			<source ref="id11"/>
			<target ref="id12"/>
			<label kind="synchronisation" x="1175" y="506">fillClutch!</label>
			<label kind="assignment" x="1175" y="523">x = 0</label>
		</transition>
		<transition>
			<source ref="id12"/>
			<target ref="id13"/>
			<label kind="guard" x="1331" y="438">x &gt;= FILL</label>
			<label kind="synchronisation" x="1331" y="455">cutTorque!</label>
		</transition>
		<transition>
			<source ref="id13"/>
			<target ref="id14"/>
			<label kind="synchronisation" x="1331" y="348">crossOver!</label>
		</transition>
		<transition>
			<source ref="id14"/>
			<target ref="id15"/>
			<label kind="guard" x="1167" y="311">x &gt;= HANDOVER</label>
		</transition>
		<transition>
			<source ref="id15"/>
			<target ref="id17"/>
			<label kind="guard" x="965" y="311">x &lt; SLIP</label>
			<label kind="synchronisation" x="965" y="328">locked?</label>
		</transition>
		<transition>
			<source ref="id15"/>
			<target ref="id16"/>
			<label kind="guard" x="1040" y="377">x &gt;= SLIP</label>
		</transition>
		<transition>
			<source ref="id16"/>
			<target ref="id17"/>
			<label kind="synchronisation" x="898" y="371">clamp!</label>
		</transition>
		<transition>
			<source ref="id15"/>
			<target ref="id20"/>
			<label kind="synchronisation" x="1110" y="139">overheat?</label>
			<label kind="assignment" x="1110" y="156">x = 0</label>
		</transition>
		<transition>
			<source ref="id17"/>
			<target ref="id18"/>
			<label kind="synchronisation" x="688" y="311">restoreTorque!</label>
			<label kind="assignment" x="688" y="328">x = 0</label>
		</transition>
		<transition>
			<source ref="id18"/>
			<target ref="id19"/>
			<label kind="guard" x="417" y="311">x &gt;= RAMP</label>
			<label kind="synchronisation" x="417" y="328">freeFork!</label>
		</transition>
		<transition>
			<source ref="id19"/>
			<target ref="id2"/>
			<label kind="guard" x="119" y="311">x &gt;= CLEAR</label>
			<label kind="synchronisation" x="119" y="328">shifted!</label>
			<label kind="assignment" x="119" y="345">x = 0</label>
		</transition>
		<transition>
			<source ref="id20"/>
			<target ref="id21"/>
			<label kind="synchronisation" x="907" y="5">openClutches!</label>
		</transition>
		<transition>
			<source ref="id21"/>
			<target ref="id22"/>
			<label kind="synchronisation" x="604" y="5">warn!</label>
		</transition>
		<transition>
			<source ref="id22"/>
			<target ref="id0"/>
			<label kind="guard" x="259" y="5">x &gt;= COOL</label>
			<label kind="synchronisation" x="259" y="22">restart!</label>
			<label kind="assignment" x="259" y="39">x = 0</label>
		</transition>
		<transition>
			<source ref="id22"/>
			<target ref="id23"/>
			<label kind="synchronisation" x="316" y="93">overheat?</label>
		</transition>
		<transition>
			<source ref="id23"/>
			<target ref="id0"/>
			<label kind="synchronisation" x="101" y="30">service?</label>
			<label kind="assignment" x="101" y="47">x = 0</label>
		</transition>
	</template>
	<system>system Gear;</system>
	<queries>
		<query>
			<formula>A[] not deadlock
			</formula>
			<comment>The controller never gets stuck, even if every sensor stays silent.
			</comment>
		</query>
		<query>
			<formula>E&lt;&gt; Gear.Clearing
			</formula>
			<comment>A shift can be completed on timers alone.
			</comment>
		</query>
		<query>
			<formula>A[] not (Gear.LimpHome or Gear.Overheated or Gear.Jammed)
			</formula>
			<comment>No fault is assumed unless a sensor reports it.
			</comment>
		</query>
		<query>
			<formula>Gear.Accepted --&gt; Gear.InGear
			</formula>
			<comment>Every shift that is accepted comes to an end.
			</comment>
		</query>
		<query>
			<formula>Gear.Synchronising --&gt; Gear.Handover
			</formula>
			<comment>Once the fork moves, the torque is handed over.
			</comment>
		</query>
		<query>
			<formula>A[] Gear.Blocked imply Gear.x &gt;= SYNC
			</formula>
			<comment>The first push gets its full time.
			</comment>
		</query>
		<query>
			<formula>A[] Gear.Touching imply Gear.x &gt;= FILL
			</formula>
			<comment>The torque is not cut before the oncoming clutch touches.
			</comment>
		</query>
		<query>
			<formula>A[] Gear.Slipping imply (Gear.x &gt;= HANDOVER and Gear.x &lt;= SLIP)
			</formula>
			<comment>The clutch slips only after the handover, and not for long.
			</comment>
		</query>
		<query>
			<formula>A[] Gear.InGear imply Gear.x &lt;= REVIEW
			</formula>
			<comment>The shift schedule is never overdue.
			</comment>
		</query>
	</queries>
</nta>
