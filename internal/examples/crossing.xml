<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
	<declaration>// A level crossing with two tracks. Sensors tell the controller when a train
// approaches and when it has left, and the controller works the gate.

const int N = 2; // tracks, with one train on each
typedef int[0,N-1] train_t;

// Times, in seconds.
const int WARNING = 7; // the least time from the approach sensor to the road
const int REACT = 1;   // the controller issues a command

int[0,N] trains; // between the two sensors

chan approach[N], leave[N]; // from the sensors
chan lower, raise;          // to the gate
broadcast chan down, up;    // the gate has arrived</declaration>
	<template>
		<name x="5" y="5">Train</name>
		<parameter>const train_t id</parameter>
		<declaration>clock x;</declaration>
		<location id="id0" x="0" y="0">
			<name x="-13" y="-34">Far</name>
		</location>
		<location id="id1" x="272" y="0">
			<name x="244" y="-51">Near</name>
			<label kind="invariant" x="244" y="-34">x &lt;= 10</label>
			<label kind="comments">Between the approach sensor and the road.</label>
		</location>
		<location id="id2" x="272" y="170">
			<name x="240" y="187">Crossing</name>
			<label kind="invariant" x="240" y="204">x &lt;= 4</label>
		</location>
		<location id="id3" x="0" y="170">
			<name x="-24" y="187">Past</name>
			<label kind="invariant" x="-24" y="204">x &lt;= 1</label>
			<label kind="comments">Between the road and the exit sensor.</label>
		</location>
		<init ref="id0"/>
		<transition>
			<source ref="id0"/>
			<target ref="id1"/>
			<label kind="synchronisation" x="88" y="5">approach[id]!</label>
			<label kind="assignment" x="88" y="22">x = 0</label>
		</transition>
		<transition>
			<source ref="id1"/>
			<target ref="id2"/>
			<label kind="guard" x="277" y="68">x &gt;= WARNING</label>
			<label kind="assignment" x="277" y="85">x = 0</label>
		</transition>
		<transition>
			<source ref="id2"/>
			<target ref="id3"/>
			<label kind="guard" x="114" y="175">x &gt;= 2</label>
			<label kind="assignment" x="114" y="192">x = 0</label>
		</transition>
		<transition>
			<source ref="id3"/>
			<target ref="id0"/>
			<label kind="synchronisation" x="5" y="76">leave[id]!</label>
		</transition>
	</template>
	<template>
		<name x="5" y="5">Gate</name>
		<declaration>clock y;</declaration>
		<location id="id4" x="0" y="0">
			<name x="-17" y="-34">Open</name>
		</location>
		<location id="id5" x="272" y="0">
			<name x="240" y="-51">Lowering</name>
			<label kind="invariant" x="240" y="-34">y &lt;= 4</label>
		</location>
		<location id="id6" x="272" y="204">
			<name x="248" y="221">Closed</name>
		</location>
		<location id="id7" x="0" y="204">
			<name x="-28" y="221">Raising</name>
			<label kind="invariant" x="-28" y="238">y &lt;= 4</label>
		</location>
		<init ref="id4"/>
		<transition>
			<source ref="id4"/>
			<target ref="id5"/>
			<label kind="synchronisation" x="114" y="5">lower?</label>
			<label kind="assignment" x="114" y="22">y = 0</label>
		</transition>
		<transition>
			<source ref="id5"/>
			<target ref="id6"/>
			<label kind="guard" x="277" y="85">y &gt;= 2</label>
			<label kind="synchronisation" x="277" y="102">down!</label>
		</transition>
		<transition>
			<source ref="id6"/>
			<target ref="id7"/>
			<label kind="synchronisation" x="114" y="209">raise?</label>
			<label kind="assignment" x="114" y="226">y = 0</label>
		</transition>
		<transition>
			<source ref="id7"/>
			<target ref="id4"/>
			<label kind="guard" x="5" y="85">y &gt;= 2</label>
			<label kind="synchronisation" x="5" y="102">up!</label>
		</transition>
		<transition>
			<source ref="id7"/>
			<target ref="id5"/>
			<label kind="synchronisation" x="117" y="123">lower?</label>
			<label kind="assignment" x="117" y="140">y = 0</label>
		</transition>
	</template>
	<template>
		<name x="5" y="5">Controller</name>
		<declaration>clock z;

// Is the train that leaves now the only one?
bool last()
{
	return trains == 1;
}</declaration>
		<location id="id8" x="0" y="0">
			<name x="-17" y="-34">Idle</name>
		</location>
		<location id="id9" x="340" y="0">
			<name x="253" y="-49">Closing</name>
			<label kind="invariant" x="253" y="-32">z &lt;= REACT</label>
		</location>
		<location id="id10" x="340" y="255">
			<name x="262" y="259">Holding</name>
			<label kind="comments">The gate stays down until the last train has left.</label>
		</location>
		<location id="id11" x="0" y="255">
			<name x="-39" y="272">Opening</name>
			<label kind="invariant" x="-39" y="289">z &lt;= REACT</label>
		</location>
		<init ref="id8"/>
		<transition>
			<source ref="id8"/>
			<target ref="id9"/>
			<label kind="select" x="94" y="5">i : train_t</label>
			<label kind="synchronisation" x="94" y="22">approach[i]?</label>
			<label kind="assignment" x="94" y="39">trains++, z = 0</label>
		</transition>
		<transition>
			<source ref="id9"/>
			<target ref="id9"/>
			<label kind="select" x="413" y="-26">i : train_t</label>
			<label kind="synchronisation" x="413" y="-9">approach[i]?</label>
			<label kind="assignment" x="413" y="8">trains++</label>
			<nail x="408" y="-34"/>
			<nail x="408" y="34"/>
		</transition>
		<transition>
			<source ref="id9"/>
			<target ref="id10"/>
			<label kind="synchronisation" x="345" y="119">lower!</label>
		</transition>
		<transition>
			<source ref="id10"/>
			<target ref="id10"/>
			<label kind="select" x="413" y="230">i : train_t</label>
			<label kind="synchronisation" x="413" y="247">approach[i]?</label>
			<label kind="assignment" x="413" y="264">trains++</label>
			<nail x="408" y="221"/>
			<nail x="408" y="289"/>
		</transition>
		<transition>
			<source ref="id10"/>
			<target ref="id10"/>
			<label kind="select" x="299" y="328">i : train_t</label>
			<label kind="guard" x="299" y="345">!last()</label>
			<label kind="synchronisation" x="299" y="362">leave[i]?</label>
			<label kind="assignment" x="299" y="379">trains--</label>
			<nail x="365" y="323"/>
			<nail x="314" y="323"/>
		</transition>
		<transition>
			<source ref="id10"/>
			<target ref="id11"/>
			<label kind="select" x="134" y="260">i : train_t</label>
			<label kind="guard" x="134" y="277">last()</label>
			<label kind="synchronisation" x="134" y="294">leave[i]?</label>
			<label kind="assignment" x="134" y="311">trains--, z = 0</label>
		</transition>
		<transition>
			<source ref="id11"/>
			<target ref="id8"/>
			<label kind="synchronisation" x="5" y="119">raise!</label>
		</transition>
		<transition>
			<source ref="id11"/>
			<target ref="id10"/>
			<label kind="select" x="126" y="166">i : train_t</label>
			<label kind="synchronisation" x="126" y="183">approach[i]?</label>
			<label kind="assignment" x="126" y="200">trains++</label>
			<nail x="85" y="161"/>
			<nail x="255" y="161"/>
		</transition>
	</template>
	<system>// Train has a free parameter, so this makes Train(0) and Train(1).
system Train, Gate, Controller;</system>
	<queries>
		<query>
			<formula>A[] forall (i : train_t) Train(i).Crossing imply Gate.Closed
			</formula>
			<comment>The gate is closed whenever a train is on the road.
			</comment>
		</query>
		<query>
			<formula>A[] not deadlock
			</formula>
			<comment>The system never gets stuck.
			</comment>
		</query>
		<query>
			<formula>E&lt;&gt; Train(0).Crossing and Train(1).Crossing
			</formula>
			<comment>Both trains can cross at once.
			</comment>
		</query>
		<query>
			<formula>A[] Controller.Idle imply trains == 0
			</formula>
			<comment>The controller rests only when no train is about.
			</comment>
		</query>
		<query>
			<formula>A[] (Train(0).Near and Train(0).x &gt; 5) imply Gate.Closed
			</formula>
			<comment>The gate is closed 5 seconds after a train approaches.
			</comment>
		</query>
		<query>
			<formula>Train(0).Near --&gt; Train(0).Far
			</formula>
			<comment>A train that approaches gets through.
			</comment>
		</query>
	</queries>
</nta>
