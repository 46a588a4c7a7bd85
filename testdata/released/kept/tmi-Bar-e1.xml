<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.6//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_6.dtd'>
<nta>
	<declaration>// Café: every operator has a site here.
const int K = 3;
typedef int[0,1] id_t;
int[0,5] orders;
chan order[id_t], serve;
urgent broadcast chan close;</declaration>
	<template>
		<name x="5" y="5">Guest</name>
		<parameter>const id_t id</parameter>
		<declaration>clock x, y;</declaration>
		<location id="id0" x="0" y="0" color="#00ff00">
			<name x="-10" y="-34">Idle</name>
			<label kind="comments" x="-10" y="59">Reads &lt;the&gt; menu</label>
		</location>
		<location id="id1" x="204" y="0">
			<name x="194" y="-34">Wait</name>
			<label kind="invariant" x="194" y="17">x &lt;= 2*K</label>
			<label kind="exponentialrate" x="194" y="34">2</label>
		</location>
		<location id="id2" x="102" y="136">
			<urgent/>
		</location>
		<init ref="id0"/>
		<transition id="id3" controllable="false">
			<source ref="id0"/>
			<target ref="id1"/>
			<label kind="guard" x="51" y="-34">10-K &lt;= x &amp;&amp; orders &lt; 2</label>
			<label kind="synchronisation" x="51" y="-17">order[id] !</label>
			<label kind="assignment" x="51" y="0">x := 0, // again
orders++</label>
		</transition>
		<transition id="id4">
			<source ref="id1"/>
			<target ref="id2"/>
			<label kind="guard" x="170" y="51">!(x &gt;= 2)</label>
			<label kind="synchronisation" x="170" y="68">serve?</label>
			<label kind="testcode" x="170" y="85">eat();</label>
		</transition>
		<transition id="id5" controllable="false">
			<source ref="id1"/>
			<target ref="id2"/>
			<label kind="guard" x="221" y="102">x == 4</label>
			<label kind="assignment" x="221" y="119"></label>
			<nail x="221" y="136"/>
		</transition>
		<transition id="id6">
			<source ref="id2"/>
			<target ref="id0"/>
			<label kind="assignment" x="0" y="68">orders = 0, y = 1</label>
		</transition>
	</template>
	<template>
		<name>Bar</name>
		<location id="id0" x="0" y="0">
			<name x="-10" y="-34">Open</name>
		</location>
		<location id="id1" x="136" y="0">
			<name x="126" y="-34">Wait</name>
			<committed/>
		</location>
		<init ref="id0"/>
		<transition>
			<source ref="id1"/>
			<target ref="id0"/>
			<label kind="synchronisation" x="34" y="34">serve!</label>
			<nail x="68" y="51"/>
		</transition>
		<transition>
			<source ref="id0"/>
			<target ref="id0"/>
			<label kind="guard" x="-85" y="0">orders == 5</label>
			<label kind="synchronisation" x="-85" y="17">close!</label>
		</transition>
	</template>
	<system>system Guest, Bar;</system>
	<queries>
		<option key="--search-order" value="1"/>
		<query>
			<formula>E&lt;&gt; Guest(0).Wait &amp;&amp; Bar.Wait</formula>
			<comment/>
			<result outcome="success" type="quality" timestamp="2024-01-01 12:00:00 +0100">
				<option key="--search-order" value="1"/>
			</result>
		</query>
		<query>
			<formula/>
			<comment>A heading</comment>
		</query>
	</queries>
</nta>
