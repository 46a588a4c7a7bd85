<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
	<declaration>// CGC: the combined gear controller of a lorry's automated gearbox. One automaton
// drives the gear forks, the range group, the clutch, the engine torque and the
// air supply. Start-up and launch are at the top of the drawing; below them each
// row is one manoeuvre.
//
// Sensors only cut a step short or report a fault: without them each step ends
// on a timer. Commands are broadcast, so the controller also runs on its own.

// Times are in units of 10 ms. Those of single steps stand in the drawing.
const int SCAN = 20;  // the period of the scan
const int DWELL = 60; // the least time in a gear
const int AIR = 250;  // the tank is due for a top-up
const int RETRY = 50; // until then an upshift that baulks is tried again
const int ROLL = 120; // the longest freewheel
const int COOL = 300; // a hot clutch has cooled

// From the driver, the workshop and the sensors.
chan airOk, airLow, service, worn, inNeutral, throttle, meshed, judder;
chan locked, overheat, wheelSpin, kickdown, unloaded, synced, baulked;
chan overRev, rangeIn, standstill, slope;

// To the actuators, the engine and the dashboard.
broadcast chan lampOn, charge, boost, warn, pumpOff, openClutch, sweep, adjust;
broadcast chan toNeutral, ready, creep, holdBrake, engage, nudge, raiseIdle;
broadcast chan releaseBrake, closeClutch, bite, ease, clamp, restoreTorque;
broadcast chan limitTorque, inGear, restart, keep, dry, upshift, cutTorque, brakeShaft;
broadcast chan freeShaft, downshift, blip, oldGear, endBlip, rangeShift, swapRange;
broadcast chan lockRange, freewheel, stopping, parkBrake, stopped;</declaration>
	<template>
		<name x="5" y="5">Gearbox</name>
		<declaration>clock x; // since the start of the current phase
clock s; // since the start of the current manoeuvre
clock g; // since a gear was last engaged
clock a; // since the air tank was last full</declaration>
		<location id="id0" x="0" y="136">
			<name x="-76" y="119">PowerOn</name>
			<label kind="invariant" x="-76" y="136">x &lt;= 2</label>
			<label kind="comments">Start-up: fill the air tank, learn the clutch, find neutral.</label>
		</location>
		<location id="id1" x="221" y="136">
			<name x="189" y="85">LampTest</name>
			<label kind="invariant" x="189" y="102">x &lt;= 10</label>
		</location>
		<location id="id2" x="442" y="136">
			<name x="410" y="153">Charging</name>
			<label kind="invariant" x="410" y="170">x &lt;= 40</label>
		</location>
		<location id="id3" x="442" y="0">
			<name x="410" y="-51">Boosting</name>
			<label kind="invariant" x="410" y="-34">x &lt;= 60</label>
		</location>
		<location id="id4" x="221" y="0">
			<name x="189" y="-51">AirFault</name>
			<label kind="invariant" x="189" y="-34">x &lt;= 62</label>
		</location>
		<location id="id5" x="0" y="0">
			<name x="-28" y="-34">Lockout</name>
			<label kind="comments">No driving until the gearbox is serviced.</label>
		</location>
		<location id="id6" x="663" y="136">
			<name x="635" y="153">Charged</name>
			<label kind="invariant" x="635" y="170">x &lt;= 62</label>
		</location>
		<location id="id7" x="884" y="136">
			<name x="845" y="85">ClutchTest</name>
			<label kind="invariant" x="845" y="102">x &lt;= 2</label>
		</location>
		<location id="id8" x="1105" y="136">
			<name x="1073" y="153">Learning</name>
			<label kind="invariant" x="1073" y="170">x &lt;= 12</label>
		</location>
		<location id="id9" x="1215" y="25">
			<name x="1180" y="-26">Adjusting</name>
			<label kind="invariant" x="1180" y="-9">x &lt;= 14</label>
		</location>
		<location id="id10" x="1326" y="136">
			<name x="1294" y="153">Sweeping</name>
			<label kind="invariant" x="1294" y="170">x &lt;= 24</label>
		</location>
		<location id="id11" x="1547" y="136">
			<name x="1519" y="85">Homing</name>
			<label kind="invariant" x="1519" y="102">x &lt;= 32</label>
		</location>
		<location id="id12" x="1768" y="136">
			<name x="1740" y="85">Tested</name>
			<label kind="invariant" x="1740" y="102">x &lt;= 34</label>
		</location>
		<location id="id13" x="1989" y="136">
			<name x="1961" y="85">Neutral</name>
			<label kind="invariant" x="1961" y="102">x &lt;= 50</label>
			<label kind="comments">At a standstill. The lorry moves off on the throttle, or creeps after a while.</label>
		</location>
		<location id="id14" x="1989" y="323">
			<name x="1957" y="340">Starting</name>
			<label kind="invariant" x="1957" y="357">x &lt;= 52</label>
			<label kind="comments">Launch: hold the brake until first gear is in.</label>
		</location>
		<location id="id15" x="1768" y="323">
			<name x="1740" y="272">Holding</name>
			<label kind="invariant" x="1740" y="289">s &lt;= 2</label>
		</location>
		<location id="id16" x="1547" y="323">
			<name x="1512" y="272">Selecting</name>
			<label kind="invariant" x="1512" y="289">s &lt;= 14</label>
		</location>
		<location id="id17" x="1326" y="391">
			<name x="1298" y="340">Nudging</name>
			<label kind="invariant" x="1298" y="357">s &lt;= 16</label>
		</location>
		<location id="id18" x="1547" y="459">
			<name x="1519" y="476">FirstIn</name>
			<label kind="invariant" x="1519" y="493">s &lt;= 16</label>
		</location>
		<location id="id19" x="1768" y="459">
			<name x="1740" y="408">Revving</name>
			<label kind="invariant" x="1740" y="425">s &lt;= 26</label>
		</location>
		<location id="id20" x="1878" y="612">
			<name x="1898" y="595">Engaged</name>
			<label kind="invariant" x="1898" y="612">x &lt;= 2</label>
			<label kind="comments">Every manoeuvre but a stop ends here: close the clutch and give the torque back.</label>
		</location>
		<location id="id21" x="1615" y="612">
			<name x="1572" y="561">Approaching</name>
			<label kind="invariant" x="1572" y="578">x &lt;= 6</label>
		</location>
		<location id="id22" x="1351" y="612">
			<name x="1323" y="561">Biting</name>
			<label kind="invariant" x="1323" y="578">x &lt;= 10</label>
		</location>
		<location id="id23" x="1215" y="722">
			<name x="1187" y="739">Easing</name>
			<label kind="invariant" x="1187" y="756">x &lt;= 12</label>
		</location>
		<location id="id24" x="1079" y="612">
			<name x="1088" y="563">Slipping</name>
			<label kind="invariant" x="1088" y="580">x &lt;= 20</label>
		</location>
		<location id="id25" x="952" y="722">
			<name x="920" y="739">Clamping</name>
			<label kind="invariant" x="920" y="756">x &lt;= 22</label>
		</location>
		<location id="id26" x="816" y="612">
			<name x="788" y="561">Locked</name>
			<label kind="invariant" x="788" y="578">x &lt;= 22</label>
		</location>
		<location id="id27" x="552" y="612">
			<name x="517" y="561">Restoring</name>
			<label kind="invariant" x="517" y="578">x &lt;= 8</label>
		</location>
		<location id="id28" x="416" y="722">
			<name x="384" y="739">Limiting</name>
			<label kind="invariant" x="384" y="756">x &lt;= 10</label>
		</location>
		<location id="id29" x="289" y="612">
			<name x="257" y="561">Restored</name>
			<label kind="invariant" x="257" y="578">x &lt;= 10</label>
		</location>
		<location id="id30" x="0" y="612">
			<name x="-35" y="561">Cruise</name>
			<label kind="invariant" x="-35" y="578">x &lt;= SCAN</label>
			<label kind="comments">Driving in gear. The column below is the scan that picks the next manoeuvre.</label>
		</location>
		<location id="id31" x="1079" y="365">
			<name x="1040" y="314">Overheated</name>
			<label kind="invariant" x="1040" y="331">x &lt;= 2</label>
			<label kind="comments">A hot clutch: open it, let it cool and start again.</label>
		</location>
		<location id="id32" x="799" y="365">
			<name x="771" y="314">Venting</name>
			<label kind="invariant" x="771" y="331">x &lt;= 8</label>
		</location>
		<location id="id33" x="510" y="365">
			<name x="482" y="314">Parking</name>
			<label kind="invariant" x="482" y="331">x &lt;= 16</label>
		</location>
		<location id="id34" x="221" y="365">
			<name x="186" y="382">Cooling</name>
			<label kind="invariant" x="186" y="399">x &lt;= COOL</label>
		</location>
		<location id="id35" x="0" y="858">
			<name x="-83" y="841">CheckAir</name>
			<label kind="invariant" x="-83" y="858">x &lt;= 1</label>
		</location>
		<location id="id36" x="0" y="994">
			<name x="9" y="945">CheckDwell</name>
			<label kind="invariant" x="9" y="962">x &lt;= 1</label>
		</location>
		<location id="id37" x="0" y="1173">
			<name x="-76" y="1156">CheckUp</name>
			<label kind="invariant" x="-76" y="1173">x &lt;= 1</label>
		</location>
		<location id="id38" x="0" y="1411">
			<name x="9" y="1362">CheckDown</name>
			<label kind="invariant" x="9" y="1379">x &lt;= 1</label>
		</location>
		<location id="id39" x="0" y="1657">
			<name x="-98" y="1640">CheckRange</name>
			<label kind="invariant" x="-98" y="1657">x &lt;= 1</label>
		</location>
		<location id="id40" x="0" y="1861">
			<name x="-91" y="1844">CheckRoll</name>
			<label kind="invariant" x="-91" y="1861">x &lt;= 1</label>
		</location>
		<location id="id41" x="0" y="2065">
			<name x="-35" y="2082">CheckStop</name>
			<label kind="invariant" x="-35" y="2099">x &lt;= 1</label>
		</location>
		<location id="id42" x="289" y="858">
			<name x="261" y="807">TopUp</name>
			<label kind="invariant" x="261" y="824">x &lt;= 20</label>
			<label kind="comments">The actuators run on air, so the tank is topped up between manoeuvres.</label>
		</location>
		<location id="id43" x="578" y="994">
			<name x="550" y="1011">Drying</name>
			<label kind="invariant" x="550" y="1028">x &lt;= 26</label>
		</location>
		<location id="id44" x="289" y="994">
			<name x="261" y="1011">Full</name>
			<label kind="invariant" x="261" y="1028">x &lt;= 28</label>
		</location>
		<location id="id45" x="246" y="1173">
			<name x="218" y="1122">UpStart</name>
			<label kind="invariant" x="218" y="1139">s &lt;= 2</label>
			<label kind="comments">Upshift: a brake slows the input shaft to the speed of the higher gear.</label>
		</location>
		<location id="id46" x="484" y="1173">
			<name x="441" y="1122">UpUnloading</name>
			<label kind="invariant" x="441" y="1139">s &lt;= 10</label>
		</location>
		<location id="id47" x="731" y="1173">
			<name x="696" y="1122">UpOpening</name>
			<label kind="invariant" x="696" y="1139">s &lt;= 16</label>
		</location>
		<location id="id48" x="969" y="1173">
			<name x="934" y="1122">UpPulling</name>
			<label kind="invariant" x="934" y="1139">s &lt;= 24</label>
		</location>
		<location id="id49" x="1215" y="1173">
			<name x="1135" y="1124">UpBraking</name>
			<label kind="invariant" x="1135" y="1141">x &lt;= 12</label>
		</location>
		<location id="id50" x="1462" y="1173">
			<name x="1471" y="1124">UpMeshing</name>
			<label kind="invariant" x="1471" y="1141">x &lt;= 22</label>
		</location>
		<location id="id51" x="1700" y="1173">
			<name x="1668" y="1122">UpMeshed</name>
			<label kind="invariant" x="1668" y="1139">x &lt;= 24</label>
		</location>
		<location id="id52" x="603" y="1283">
			<name x="564" y="1300">UpUnloaded</name>
			<label kind="invariant" x="564" y="1317">s &lt;= 10</label>
		</location>
		<location id="id53" x="1334" y="1283">
			<name x="1302" y="1300">UpSynced</name>
			<label kind="invariant" x="1302" y="1317">x &lt;= 12</label>
		</location>
		<location id="id54" x="246" y="1411">
			<name x="211" y="1360">DownStart</name>
			<label kind="invariant" x="211" y="1377">s &lt;= 2</label>
			<label kind="comments">Downshift: a blip of the engine speeds the input shaft up.</label>
		</location>
		<location id="id55" x="484" y="1411">
			<name x="434" y="1360">DownUnloading</name>
			<label kind="invariant" x="434" y="1377">s &lt;= 8</label>
		</location>
		<location id="id56" x="731" y="1411">
			<name x="688" y="1360">DownOpening</name>
			<label kind="invariant" x="688" y="1377">s &lt;= 14</label>
		</location>
		<location id="id57" x="969" y="1411">
			<name x="926" y="1360">DownPulling</name>
			<label kind="invariant" x="926" y="1377">s &lt;= 22</label>
		</location>
		<location id="id58" x="1215" y="1411">
			<name x="1169" y="1360">DownBlipping</name>
			<label kind="invariant" x="1169" y="1377">x &lt;= 18</label>
		</location>
		<location id="id59" x="1462" y="1411">
			<name x="1368" y="1362">DownMeshing</name>
			<label kind="invariant" x="1368" y="1379">x &lt;= 28</label>
		</location>
		<location id="id60" x="1700" y="1411">
			<name x="1661" y="1428">DownMeshed</name>
			<label kind="invariant" x="1661" y="1445">x &lt;= 30</label>
		</location>
		<location id="id61" x="603" y="1521">
			<name x="557" y="1538">DownUnloaded</name>
			<label kind="invariant" x="557" y="1555">s &lt;= 8</label>
		</location>
		<location id="id62" x="1334" y="1521">
			<name x="1356" y="1525">DownSynced</name>
			<label kind="invariant" x="1356" y="1542">x &lt;= 18</label>
		</location>
		<location id="id63" x="1581" y="1572">
			<name x="1538" y="1589">DownRefused</name>
			<label kind="invariant" x="1538" y="1606">x &lt;= 20</label>
			<label kind="comments">The lower gear would over-rev the engine, so the old one goes back in.</label>
		</location>
		<location id="id64" x="246" y="1657">
			<name x="207" y="1606">RangeStart</name>
			<label kind="invariant" x="207" y="1623">s &lt;= 2</label>
			<label kind="comments">Range change: the range group moves while the main box is in neutral.</label>
		</location>
		<location id="id65" x="484" y="1657">
			<name x="430" y="1606">RangeUnloading</name>
			<label kind="invariant" x="430" y="1623">s &lt;= 10</label>
		</location>
		<location id="id66" x="731" y="1657">
			<name x="685" y="1606">RangeOpening</name>
			<label kind="invariant" x="685" y="1623">s &lt;= 16</label>
		</location>
		<location id="id67" x="969" y="1657">
			<name x="923" y="1606">RangePulling</name>
			<label kind="invariant" x="923" y="1623">s &lt;= 24</label>
		</location>
		<location id="id68" x="1215" y="1657">
			<name x="1165" y="1606">RangeSwapping</name>
			<label kind="invariant" x="1165" y="1623">s &lt;= 50</label>
		</location>
		<location id="id69" x="1462" y="1657">
			<name x="1416" y="1606">RangeMeshing</name>
			<label kind="invariant" x="1416" y="1623">s &lt;= 62</label>
		</location>
		<location id="id70" x="1700" y="1657">
			<name x="1657" y="1606">RangeMeshed</name>
			<label kind="invariant" x="1657" y="1623">s &lt;= 64</label>
		</location>
		<location id="id71" x="1334" y="1768">
			<name x="1288" y="1785">RangeSwapped</name>
			<label kind="invariant" x="1288" y="1802">s &lt;= 50</label>
		</location>
		<location id="id72" x="246" y="1861">
			<name x="211" y="1810">RollStart</name>
			<label kind="invariant" x="211" y="1827">s &lt;= 2</label>
			<label kind="comments">Freewheeling: roll with the clutch open to save fuel.</label>
		</location>
		<location id="id73" x="484" y="1861">
			<name x="434" y="1810">RollUnloading</name>
			<label kind="invariant" x="434" y="1827">s &lt;= 10</label>
		</location>
		<location id="id74" x="731" y="1861">
			<name x="696" y="1810">Rolling</name>
			<label kind="invariant" x="696" y="1827">s &lt;= ROLL</label>
		</location>
		<location id="id75" x="969" y="1861">
			<name x="930" y="1810">RollEnding</name>
			<label kind="invariant" x="930" y="1827">x &lt;= 2</label>
		</location>
		<location id="id76" x="1215" y="1861">
			<name x="1169" y="1810">RollMatching</name>
			<label kind="invariant" x="1169" y="1827">x &lt;= 18</label>
		</location>
		<location id="id77" x="1462" y="1861">
			<name x="1419" y="1810">RollMatched</name>
			<label kind="invariant" x="1419" y="1827">x &lt;= 20</label>
		</location>
		<location id="id78" x="246" y="2065">
			<name x="211" y="2014">StopStart</name>
			<label kind="invariant" x="211" y="2031">x &lt;= 2</label>
			<label kind="comments">Stop: open the clutch before the engine stalls, then go to neutral.</label>
		</location>
		<location id="id79" x="484" y="2065">
			<name x="434" y="2014">StopUnloading</name>
			<label kind="invariant" x="434" y="2031">x &lt;= 10</label>
		</location>
		<location id="id80" x="731" y="2065">
			<name x="688" y="2014">StopBraking</name>
			<label kind="invariant" x="688" y="2031">x &lt;= 60</label>
		</location>
		<location id="id81" x="969" y="2065">
			<name x="937" y="2014">Standing</name>
			<label kind="invariant" x="937" y="2031">x &lt;= 62</label>
		</location>
		<location id="id82" x="1215" y="2065">
			<name x="1121" y="2016">StopPulling</name>
			<label kind="invariant" x="1121" y="2033">x &lt;= 70</label>
		</location>
		<location id="id83" x="1462" y="2065">
			<name x="1471" y="2016">StopFree</name>
			<label kind="invariant" x="1471" y="2033">x &lt;= 72</label>
		</location>
		<location id="id84" x="1334" y="2176">
			<name x="1306" y="2193">OnSlope</name>
			<label kind="invariant" x="1306" y="2210">x &lt;= 70</label>
		</location>
		<init ref="id0"/>
		<transition>
			<source ref="id0"/>
			<target ref="id1"/>
			<label kind="synchronisation" x="85" y="141">lampOn!</label>
		</transition>
		<transition>
			<source ref="id1"/>
			<target ref="id2"/>
			<label kind="guard" x="306" y="141">x &gt;= 10</label>
			<label kind="synchronisation" x="306" y="158">charge!</label>
			<label kind="assignment" x="306" y="175">x = 0</label>
		</transition>
		<transition>
			<source ref="id2"/>
			<target ref="id6"/>
			<label kind="guard" x="530" y="141">x &gt;= 5</label>
			<label kind="synchronisation" x="530" y="158">airOk?</label>
		</transition>
		<transition>
			<source ref="id2"/>
			<target ref="id3"/>
			<label kind="guard" x="385" y="51">x &gt;= 40</label>
			<label kind="synchronisation" x="385" y="68">boost!</label>
		</transition>
		<transition>
			<source ref="id3"/>
			<target ref="id6"/>
			<label kind="guard" x="513" y="81">x &gt;= 60</label>
		</transition>
		<transition>
			<source ref="id3"/>
			<target ref="id4"/>
			<label kind="synchronisation" x="306" y="5">airLow?</label>
		</transition>
		<transition>
			<source ref="id4"/>
			<target ref="id5"/>
			<label kind="synchronisation" x="92" y="5">warn!</label>
		</transition>
		<transition>
			<source ref="id5"/>
			<target ref="id0"/>
			<label kind="synchronisation" x="5" y="51">service?</label>
			<label kind="assignment" x="5" y="68">x = 0</label>
		</transition>
		<transition>
			<source ref="id6"/>
			<target ref="id7"/>
			<label kind="synchronisation" x="729" y="141">pumpOff!</label>
			<label kind="assignment" x="729" y="158">x = 0, a = 0</label>
		</transition>
		<transition>
			<source ref="id7"/>
			<target ref="id8"/>
			<label kind="synchronisation" x="954" y="141">openClutch!</label>
		</transition>
		<transition>
			<source ref="id8"/>
			<target ref="id10"/>
			<label kind="guard" x="1190" y="141">x &gt;= 12</label>
			<label kind="synchronisation" x="1190" y="158">sweep!</label>
		</transition>
		<transition>
			<source ref="id8"/>
			<target ref="id9"/>
			<label kind="synchronisation" x="1159" y="89">worn?</label>
		</transition>
		<transition>
			<source ref="id9"/>
			<target ref="id10"/>
			<label kind="synchronisation" x="1224" y="93">adjust!</label>
		</transition>
		<transition>
			<source ref="id10"/>
			<target ref="id11"/>
			<label kind="guard" x="1400" y="141">x &gt;= 24</label>
			<label kind="synchronisation" x="1400" y="158">toNeutral!</label>
		</transition>
		<transition>
			<source ref="id11"/>
			<target ref="id12"/>
			<label kind="guard" x="1632" y="141">x &gt;= 32</label>
		</transition>
		<transition>
			<source ref="id11"/>
			<target ref="id12"/>
			<label kind="guard" x="1620" y="209">x &gt;= 26</label>
			<label kind="synchronisation" x="1620" y="226">inNeutral?</label>
			<nail x="1598" y="204"/>
			<nail x="1717" y="204"/>
		</transition>
		<transition>
			<source ref="id12"/>
			<target ref="id13"/>
			<label kind="synchronisation" x="1856" y="141">ready!</label>
			<label kind="assignment" x="1856" y="158">x = 0</label>
		</transition>
		<transition>
			<source ref="id13"/>
			<target ref="id14"/>
			<label kind="guard" x="1994" y="212">x &lt; 50</label>
			<label kind="synchronisation" x="1994" y="229">throttle?</label>
		</transition>
		<transition>
			<source ref="id13"/>
			<target ref="id14"/>
			<label kind="guard" x="1917" y="212">x &gt;= 50</label>
			<label kind="synchronisation" x="1917" y="229">creep!</label>
			<nail x="1912" y="204"/>
			<nail x="1912" y="255"/>
		</transition>
		<transition>
			<source ref="id14"/>
			<target ref="id15"/>
			<label kind="synchronisation" x="1842" y="328">holdBrake!</label>
			<label kind="assignment" x="1842" y="345">s = 0</label>
		</transition>
		<transition>
			<source ref="id15"/>
			<target ref="id16"/>
			<label kind="synchronisation" x="1632" y="328">engage!</label>
		</transition>
		<transition>
			<source ref="id16"/>
			<target ref="id18"/>
			<label kind="guard" x="1552" y="374">s &gt;= 4</label>
			<label kind="synchronisation" x="1552" y="391">meshed?</label>
		</transition>
		<transition>
			<source ref="id16"/>
			<target ref="id17"/>
			<label kind="guard" x="1417" y="368">s &gt;= 14</label>
		</transition>
		<transition>
			<source ref="id17"/>
			<target ref="id18"/>
			<label kind="synchronisation" x="1409" y="435">nudge!</label>
		</transition>
		<transition>
			<source ref="id18"/>
			<target ref="id19"/>
			<label kind="synchronisation" x="1620" y="464">raiseIdle!</label>
		</transition>
		<transition>
			<source ref="id19"/>
			<target ref="id20"/>
			<label kind="guard" x="1727" y="544">s &gt;= 26</label>
			<label kind="synchronisation" x="1727" y="561">releaseBrake!</label>
			<label kind="assignment" x="1727" y="578">x = 0</label>
		</transition>
		<transition>
			<source ref="id20"/>
			<target ref="id21"/>
			<label kind="synchronisation" x="1702" y="617">closeClutch!</label>
		</transition>
		<transition>
			<source ref="id21"/>
			<target ref="id22"/>
			<label kind="guard" x="1461" y="617">x &gt;= 6</label>
			<label kind="synchronisation" x="1461" y="634">bite!</label>
		</transition>
		<transition>
			<source ref="id22"/>
			<target ref="id24"/>
			<label kind="guard" x="1189" y="617">x &gt;= 10</label>
		</transition>
		<transition>
			<source ref="id22"/>
			<target ref="id23"/>
			<label kind="synchronisation" x="1275" y="680">judder?</label>
		</transition>
		<transition>
			<source ref="id23"/>
			<target ref="id24"/>
			<label kind="synchronisation" x="1114" y="677">ease!</label>
		</transition>
		<transition>
			<source ref="id24"/>
			<target ref="id26"/>
			<label kind="guard" x="922" y="617">x &lt; 20</label>
			<label kind="synchronisation" x="922" y="634">locked?</label>
		</transition>
		<transition>
			<source ref="id24"/>
			<target ref="id25"/>
			<label kind="guard" x="1008" y="680">x &gt;= 20</label>
		</transition>
		<transition>
			<source ref="id25"/>
			<target ref="id26"/>
			<label kind="synchronisation" x="846" y="678">clamp!</label>
		</transition>
		<transition>
			<source ref="id24"/>
			<target ref="id31"/>
			<label kind="synchronisation" x="1084" y="472">overheat?</label>
			<label kind="assignment" x="1084" y="489">x = 0</label>
		</transition>
		<transition>
			<source ref="id26"/>
			<target ref="id27"/>
			<label kind="synchronisation" x="632" y="617">restoreTorque!</label>
			<label kind="assignment" x="632" y="634">x = 0</label>
		</transition>
		<transition>
			<source ref="id27"/>
			<target ref="id29"/>
			<label kind="guard" x="398" y="617">x &gt;= 8</label>
		</transition>
		<transition>
			<source ref="id27"/>
			<target ref="id28"/>
			<label kind="synchronisation" x="469" y="686">wheelSpin?</label>
		</transition>
		<transition>
			<source ref="id28"/>
			<target ref="id29"/>
			<label kind="synchronisation" x="282" y="689">limitTorque!</label>
		</transition>
		<transition>
			<source ref="id29"/>
			<target ref="id30"/>
			<label kind="synchronisation" x="100" y="617">inGear!</label>
			<label kind="assignment" x="100" y="634">x = 0, g = 0</label>
		</transition>
		<transition>
			<source ref="id31"/>
			<target ref="id32"/>
			<label kind="synchronisation" x="898" y="370">openClutch!</label>
		</transition>
		<transition>
			<source ref="id32"/>
			<target ref="id33"/>
			<label kind="guard" x="618" y="370">x &gt;= 8</label>
			<label kind="synchronisation" x="618" y="387">toNeutral!</label>
		</transition>
		<transition>
			<source ref="id33"/>
			<target ref="id34"/>
			<label kind="guard" x="340" y="370">x &gt;= 16</label>
			<label kind="synchronisation" x="340" y="387">warn!</label>
		</transition>
		<transition>
			<source ref="id34"/>
			<target ref="id0"/>
			<label kind="guard" x="50" y="264">x &gt;= COOL</label>
			<label kind="synchronisation" x="50" y="281">restart!</label>
			<label kind="assignment" x="50" y="298">x = 0</label>
		</transition>
		<transition>
			<source ref="id34"/>
			<target ref="id5"/>
			<label kind="synchronisation" x="38" y="370">overheat?</label>
			<nail x="-136" y="365"/>
			<nail x="-136" y="0"/>
		</transition>
		<transition>
			<source ref="id30"/>
			<target ref="id35"/>
			<label kind="guard" x="5" y="718">x &gt;= SCAN</label>
			<label kind="assignment" x="5" y="735">x = 0</label>
		</transition>
		<transition>
			<source ref="id30"/>
			<target ref="id38"/>
			<label kind="guard" x="-259" y="804">g &gt;= DWELL</label>
			<label kind="synchronisation" x="-259" y="821">kickdown?</label>
			<label kind="assignment" x="-259" y="838">x = 0</label>
			<nail x="-264" y="680"/>
			<nail x="-264" y="1411"/>
		</transition>
		<transition>
			<source ref="id35"/>
			<target ref="id36"/>
			<label kind="guard" x="5" y="918">a &lt; AIR</label>
		</transition>
		<transition>
			<source ref="id36"/>
			<target ref="id30"/>
			<label kind="guard" x="-101" y="999">g &lt; DWELL</label>
			<nail x="-136" y="994"/>
			<nail x="-136" y="731"/>
		</transition>
		<transition>
			<source ref="id36"/>
			<target ref="id37"/>
			<label kind="guard" x="5" y="1075">g &gt;= DWELL</label>
		</transition>
		<transition>
			<source ref="id37"/>
			<target ref="id38"/>
		</transition>
		<transition>
			<source ref="id38"/>
			<target ref="id39"/>
		</transition>
		<transition>
			<source ref="id39"/>
			<target ref="id40"/>
		</transition>
		<transition>
			<source ref="id40"/>
			<target ref="id41"/>
		</transition>
		<transition>
			<source ref="id41"/>
			<target ref="id30"/>
			<label kind="synchronisation" x="-168" y="2070">keep!</label>
			<nail x="-332" y="2065"/>
			<nail x="-332" y="612"/>
		</transition>
		<transition>
			<source ref="id35"/>
			<target ref="id42"/>
			<label kind="guard" x="115" y="863">a &gt;= AIR</label>
			<label kind="synchronisation" x="115" y="880">charge!</label>
		</transition>
		<transition>
			<source ref="id42"/>
			<target ref="id44"/>
			<label kind="guard" x="294" y="909">x &gt;= 5</label>
			<label kind="synchronisation" x="294" y="926">airOk?</label>
		</transition>
		<transition>
			<source ref="id42"/>
			<target ref="id43"/>
			<label kind="guard" x="408" y="863">x &gt;= 20</label>
			<label kind="synchronisation" x="408" y="880">dry!</label>
			<nail x="578" y="858"/>
		</transition>
		<transition>
			<source ref="id43"/>
			<target ref="id44"/>
			<label kind="guard" x="408" y="999">x &gt;= 26</label>
		</transition>
		<transition>
			<source ref="id44"/>
			<target ref="id36"/>
			<label kind="synchronisation" x="100" y="999">pumpOff!</label>
			<label kind="assignment" x="100" y="1016">x = 0, a = 0</label>
		</transition>
		<transition>
			<source ref="id37"/>
			<target ref="id45"/>
			<label kind="synchronisation" x="93" y="1178">upshift!</label>
			<label kind="assignment" x="93" y="1195">s = 0</label>
		</transition>
		<transition>
			<source ref="id45"/>
			<target ref="id46"/>
			<label kind="synchronisation" x="328" y="1178">cutTorque!</label>
		</transition>
		<transition>
			<source ref="id46"/>
			<target ref="id47"/>
			<label kind="guard" x="567" y="1178">s &gt;= 10</label>
			<label kind="synchronisation" x="567" y="1195">openClutch!</label>
		</transition>
		<transition>
			<source ref="id46"/>
			<target ref="id52"/>
			<label kind="guard" x="483" y="1240">s &gt;= 3</label>
			<label kind="synchronisation" x="483" y="1257">unloaded?</label>
		</transition>
		<transition>
			<source ref="id52"/>
			<target ref="id47"/>
			<label kind="synchronisation" x="651" y="1248">openClutch!</label>
		</transition>
		<transition>
			<source ref="id47"/>
			<target ref="id48"/>
			<label kind="guard" x="813" y="1178">s &gt;= 16</label>
			<label kind="synchronisation" x="813" y="1195">toNeutral!</label>
		</transition>
		<transition>
			<source ref="id48"/>
			<target ref="id49"/>
			<label kind="guard" x="1051" y="1178">s &gt;= 24</label>
			<label kind="synchronisation" x="1051" y="1195">brakeShaft!</label>
			<label kind="assignment" x="1051" y="1212">x = 0</label>
		</transition>
		<transition>
			<source ref="id49"/>
			<target ref="id50"/>
			<label kind="guard" x="1313" y="1178">x &gt;= 12</label>
			<label kind="synchronisation" x="1313" y="1195">engage!</label>
		</transition>
		<transition>
			<source ref="id49"/>
			<target ref="id53"/>
			<label kind="guard" x="1225" y="1237">x &gt;= 4</label>
			<label kind="synchronisation" x="1225" y="1254">synced?</label>
		</transition>
		<transition>
			<source ref="id53"/>
			<target ref="id50"/>
			<label kind="synchronisation" x="1391" y="1241">engage!</label>
		</transition>
		<transition>
			<source ref="id50"/>
			<target ref="id51"/>
			<label kind="guard" x="1555" y="1178">x &gt;= 22</label>
		</transition>
		<transition>
			<source ref="id50"/>
			<target ref="id51"/>
			<label kind="guard" x="1555" y="1246">x &gt;= 14</label>
			<label kind="synchronisation" x="1555" y="1263">meshed?</label>
			<nail x="1521" y="1241"/>
			<nail x="1640" y="1241"/>
		</transition>
		<transition>
			<source ref="id50"/>
			<target ref="id49"/>
			<label kind="guard" x="1302" y="1076">s &lt;= RETRY</label>
			<label kind="synchronisation" x="1302" y="1093">baulked?</label>
			<label kind="assignment" x="1302" y="1110">x = 0</label>
			<nail x="1402" y="1071"/>
			<nail x="1275" y="1071"/>
		</transition>
		<transition>
			<source ref="id51"/>
			<target ref="id20"/>
			<label kind="synchronisation" x="1752" y="1178">freeShaft!</label>
			<label kind="assignment" x="1752" y="1195">x = 0</label>
			<nail x="1878" y="1173"/>
		</transition>
		<transition>
			<source ref="id38"/>
			<target ref="id54"/>
			<label kind="synchronisation" x="86" y="1416">downshift!</label>
			<label kind="assignment" x="86" y="1433">s = 0</label>
		</transition>
		<transition>
			<source ref="id54"/>
			<target ref="id55"/>
			<label kind="synchronisation" x="328" y="1416">cutTorque!</label>
		</transition>
		<transition>
			<source ref="id55"/>
			<target ref="id56"/>
			<label kind="guard" x="567" y="1416">s &gt;= 8</label>
			<label kind="synchronisation" x="567" y="1433">openClutch!</label>
		</transition>
		<transition>
			<source ref="id55"/>
			<target ref="id61"/>
			<label kind="guard" x="483" y="1478">s &gt;= 3</label>
			<label kind="synchronisation" x="483" y="1495">unloaded?</label>
		</transition>
		<transition>
			<source ref="id61"/>
			<target ref="id56"/>
			<label kind="synchronisation" x="651" y="1486">openClutch!</label>
		</transition>
		<transition>
			<source ref="id56"/>
			<target ref="id57"/>
			<label kind="guard" x="813" y="1416">s &gt;= 14</label>
			<label kind="synchronisation" x="813" y="1433">toNeutral!</label>
		</transition>
		<transition>
			<source ref="id57"/>
			<target ref="id58"/>
			<label kind="guard" x="1066" y="1416">s &gt;= 22</label>
			<label kind="synchronisation" x="1066" y="1433">blip!</label>
			<label kind="assignment" x="1066" y="1450">x = 0</label>
		</transition>
		<transition>
			<source ref="id58"/>
			<target ref="id59"/>
			<label kind="guard" x="1313" y="1416">x &gt;= 18</label>
			<label kind="synchronisation" x="1313" y="1433">engage!</label>
		</transition>
		<transition>
			<source ref="id58"/>
			<target ref="id62"/>
			<label kind="guard" x="1234" y="1484">x &gt;= 6</label>
			<label kind="synchronisation" x="1234" y="1501">synced?</label>
		</transition>
		<transition>
			<source ref="id62"/>
			<target ref="id59"/>
			<label kind="synchronisation" x="1391" y="1479">engage!</label>
		</transition>
		<transition>
			<source ref="id58"/>
			<target ref="id63"/>
			<label kind="synchronisation" x="1335" y="1577">overRev?</label>
			<nail x="1215" y="1572"/>
		</transition>
		<transition>
			<source ref="id63"/>
			<target ref="id59"/>
			<label kind="synchronisation" x="1465" y="1503">oldGear!</label>
		</transition>
		<transition>
			<source ref="id59"/>
			<target ref="id60"/>
			<label kind="guard" x="1555" y="1416">x &gt;= 28</label>
		</transition>
		<transition>
			<source ref="id59"/>
			<target ref="id60"/>
			<label kind="guard" x="1555" y="1331">x &gt;= 20</label>
			<label kind="synchronisation" x="1555" y="1348">meshed?</label>
			<nail x="1521" y="1326"/>
			<nail x="1640" y="1326"/>
		</transition>
		<transition>
			<source ref="id60"/>
			<target ref="id20"/>
			<label kind="synchronisation" x="1759" y="1416">endBlip!</label>
			<label kind="assignment" x="1759" y="1433">x = 0</label>
			<nail x="1878" y="1411"/>
		</transition>
		<transition>
			<source ref="id39"/>
			<target ref="id64"/>
			<label kind="synchronisation" x="82" y="1662">rangeShift!</label>
			<label kind="assignment" x="82" y="1679">s = 0</label>
		</transition>
		<transition>
			<source ref="id64"/>
			<target ref="id65"/>
			<label kind="synchronisation" x="328" y="1662">cutTorque!</label>
		</transition>
		<transition>
			<source ref="id65"/>
			<target ref="id66"/>
			<label kind="guard" x="567" y="1662">s &gt;= 10</label>
			<label kind="synchronisation" x="567" y="1679">openClutch!</label>
		</transition>
		<transition>
			<source ref="id66"/>
			<target ref="id67"/>
			<label kind="guard" x="813" y="1662">s &gt;= 16</label>
			<label kind="synchronisation" x="813" y="1679">toNeutral!</label>
		</transition>
		<transition>
			<source ref="id67"/>
			<target ref="id68"/>
			<label kind="guard" x="1055" y="1662">s &gt;= 24</label>
			<label kind="synchronisation" x="1055" y="1679">swapRange!</label>
		</transition>
		<transition>
			<source ref="id68"/>
			<target ref="id69"/>
			<label kind="guard" x="1313" y="1662">s &gt;= 50</label>
			<label kind="synchronisation" x="1313" y="1679">engage!</label>
		</transition>
		<transition>
			<source ref="id68"/>
			<target ref="id71"/>
			<label kind="guard" x="1219" y="1723">s &gt;= 34</label>
			<label kind="synchronisation" x="1219" y="1740">rangeIn?</label>
		</transition>
		<transition>
			<source ref="id71"/>
			<target ref="id69"/>
			<label kind="synchronisation" x="1391" y="1725">engage!</label>
		</transition>
		<transition>
			<source ref="id69"/>
			<target ref="id70"/>
			<label kind="guard" x="1555" y="1662">s &gt;= 62</label>
		</transition>
		<transition>
			<source ref="id69"/>
			<target ref="id70"/>
			<label kind="guard" x="1555" y="1730">s &gt;= 52</label>
			<label kind="synchronisation" x="1555" y="1747">meshed?</label>
			<nail x="1521" y="1725"/>
			<nail x="1640" y="1725"/>
		</transition>
		<transition>
			<source ref="id70"/>
			<target ref="id20"/>
			<label kind="synchronisation" x="1752" y="1662">lockRange!</label>
			<label kind="assignment" x="1752" y="1679">x = 0</label>
			<nail x="1878" y="1657"/>
		</transition>
		<transition>
			<source ref="id40"/>
			<target ref="id72"/>
			<label kind="synchronisation" x="86" y="1866">freewheel!</label>
			<label kind="assignment" x="86" y="1883">s = 0</label>
		</transition>
		<transition>
			<source ref="id72"/>
			<target ref="id73"/>
			<label kind="synchronisation" x="328" y="1866">cutTorque!</label>
		</transition>
		<transition>
			<source ref="id73"/>
			<target ref="id74"/>
			<label kind="guard" x="567" y="1866">s &gt;= 10</label>
			<label kind="synchronisation" x="567" y="1883">openClutch!</label>
		</transition>
		<transition>
			<source ref="id74"/>
			<target ref="id75"/>
			<label kind="guard" x="817" y="1866">s &gt;= ROLL</label>
			<label kind="assignment" x="817" y="1883">x = 0</label>
		</transition>
		<transition>
			<source ref="id74"/>
			<target ref="id75"/>
			<label kind="guard" x="816" y="1934">s &gt;= 16</label>
			<label kind="synchronisation" x="816" y="1951">throttle?</label>
			<label kind="assignment" x="816" y="1968">x = 0</label>
			<nail x="790" y="1929"/>
			<nail x="909" y="1929"/>
		</transition>
		<transition>
			<source ref="id75"/>
			<target ref="id76"/>
			<label kind="synchronisation" x="1074" y="1866">blip!</label>
		</transition>
		<transition>
			<source ref="id76"/>
			<target ref="id77"/>
			<label kind="guard" x="1313" y="1839">x &gt;= 18</label>
		</transition>
		<transition>
			<source ref="id76"/>
			<target ref="id77"/>
			<label kind="guard" x="1313" y="1890">x &gt;= 6</label>
			<label kind="synchronisation" x="1313" y="1907">synced?</label>
			<nail x="1275" y="1929"/>
			<nail x="1402" y="1929"/>
		</transition>
		<transition>
			<source ref="id77"/>
			<target ref="id20"/>
			<label kind="synchronisation" x="1582" y="1866">endBlip!</label>
			<label kind="assignment" x="1582" y="1883">x = 0</label>
			<nail x="1878" y="1861"/>
		</transition>
		<transition>
			<source ref="id41"/>
			<target ref="id78"/>
			<label kind="synchronisation" x="90" y="2070">stopping!</label>
			<label kind="assignment" x="90" y="2087">x = 0</label>
		</transition>
		<transition>
			<source ref="id78"/>
			<target ref="id79"/>
			<label kind="synchronisation" x="328" y="2070">cutTorque!</label>
		</transition>
		<transition>
			<source ref="id79"/>
			<target ref="id80"/>
			<label kind="guard" x="567" y="2070">x &gt;= 10</label>
			<label kind="synchronisation" x="567" y="2087">openClutch!</label>
		</transition>
		<transition>
			<source ref="id80"/>
			<target ref="id81"/>
			<label kind="guard" x="824" y="2070">x &gt;= 60</label>
		</transition>
		<transition>
			<source ref="id80"/>
			<target ref="id81"/>
			<label kind="guard" x="809" y="2138">x &gt;= 16</label>
			<label kind="synchronisation" x="809" y="2155">standstill?</label>
			<nail x="790" y="2133"/>
			<nail x="909" y="2133"/>
		</transition>
		<transition>
			<source ref="id81"/>
			<target ref="id82"/>
			<label kind="synchronisation" x="1055" y="2070">toNeutral!</label>
		</transition>
		<transition>
			<source ref="id82"/>
			<target ref="id84"/>
			<label kind="synchronisation" x="1234" y="2131">slope?</label>
		</transition>
		<transition>
			<source ref="id84"/>
			<target ref="id83"/>
			<label kind="synchronisation" x="1384" y="2139">parkBrake!</label>
		</transition>
		<transition>
			<source ref="id82"/>
			<target ref="id83"/>
			<label kind="guard" x="1313" y="2070">x &gt;= 70</label>
		</transition>
		<transition>
			<source ref="id82"/>
			<target ref="id83"/>
			<label kind="guard" x="1302" y="1985">x &gt;= 64</label>
			<label kind="synchronisation" x="1302" y="2002">inNeutral?</label>
			<nail x="1275" y="1980"/>
			<nail x="1402" y="1980"/>
		</transition>
		<transition>
			<source ref="id83"/>
			<target ref="id13"/>
			<label kind="synchronisation" x="1582" y="2070">stopped!</label>
			<label kind="assignment" x="1582" y="2087">x = 0</label>
			<nail x="2142" y="2065"/>
			<nail x="2142" y="136"/>
		</transition>
	</template>
	<system>system Gearbox;</system>
	<queries>
		<query>
			<formula>A[] not deadlock
			</formula>
			<comment>The controller never gets stuck, even if every sensor stays silent.
			</comment>
		</query>
		<query>
			<formula>E&lt;&gt; Gearbox.UpMeshed
			</formula>
			<comment>An upshift can be completed on timers alone.
			</comment>
		</query>
		<query>
			<formula>E&lt;&gt; Gearbox.DownMeshed
			</formula>
			<comment>So can a downshift,
			</comment>
		</query>
		<query>
			<formula>E&lt;&gt; Gearbox.RangeMeshed
			</formula>
			<comment>a range change,
			</comment>
		</query>
		<query>
			<formula>E&lt;&gt; Gearbox.RollMatched
			</formula>
			<comment>a freewheel
			</comment>
		</query>
		<query>
			<formula>E&lt;&gt; Gearbox.StopFree
			</formula>
			<comment>and a stop.
			</comment>
		</query>
		<query>
			<formula>A[] not (Gearbox.Lockout or Gearbox.AirFault or Gearbox.Overheated or Gearbox.DownRefused)
			</formula>
			<comment>No fault is assumed unless a sensor reports it.
			</comment>
		</query>
		<query>
			<formula>A[] (Gearbox.UpStart or Gearbox.DownStart or Gearbox.RangeStart or Gearbox.RollStart) imply Gearbox.g &gt;= DWELL
			</formula>
			<comment>The gearbox does not hunt: it stays in each gear for a while.
			</comment>
		</query>
		<query>
			<formula>A[] Gearbox.CheckUp imply Gearbox.a &lt;= AIR + 1
			</formula>
			<comment>The scan picks a manoeuvre only while there is air for it.
			</comment>
		</query>
		<query>
			<formula>A[] Gearbox.TopUp imply Gearbox.a &gt;= AIR
			</formula>
			<comment>The compressor does not run before it is due.
			</comment>
		</query>
		<query>
			<formula>A[] Gearbox.UpMeshed imply Gearbox.s &lt;= 48
			</formula>
			<comment>An upshift has its gear in within 480 ms.
			</comment>
		</query>
		<query>
			<formula>A[] Gearbox.DownMeshed imply Gearbox.s &lt;= 52
			</formula>
			<comment>A downshift has its gear in within 520 ms.
			</comment>
		</query>
		<query>
			<formula>Gearbox.Engaged --&gt; Gearbox.Cruise
			</formula>
			<comment>Once a gear is in, the lorry drives on.
			</comment>
		</query>
		<query>
			<formula>Gearbox.StopStart --&gt; Gearbox.Neutral
			</formula>
			<comment>A stop ends in neutral.
			</comment>
		</query>
		<query>
			<formula>Gearbox.Cruise --&gt; Gearbox.CheckDwell
			</formula>
			<comment>The scan keeps running.
			</comment>
		</query>
	</queries>
</nta>
