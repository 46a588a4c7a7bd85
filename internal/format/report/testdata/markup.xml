<?xml version="1.0" encoding="utf-8"?>
<nta>
	<declaration>chan a, b; // &lt;/script&gt;&lt;script&gt;window.injected = true&lt;/script&gt;</declaration>
	<template>
		<name>P</name>
		<declaration>clock x; /*data*/ /*script*/</declaration>
		<location id="&lt;b id='injected'&gt;"><label kind="invariant">x &lt;= 9 /* &lt;!--&lt;script&gt; */</label></location>
		<location id="__proto__"><name>Busy</name><urgent/></location>
		<location id="c"><name>Done</name></location>
		<init ref="&lt;b id='injected'&gt;"/>
		<transition>
			<source ref="&lt;b id='injected'&gt;"/><target ref="__proto__"/>
			<label kind="guard">x &gt;= 2 /* &lt;/script&gt;&lt;img id="injected" src=x&gt; &amp;amp; */</label>
			<label kind="synchronisation">a?</label>
		</transition>
		<transition><source ref="__proto__"/><target ref="c"/><label kind="synchronisation">a!</label></transition>
		<transition><source ref="__proto__"/><target ref="c"/><label kind="synchronisation">b!</label></transition>
		<transition><source ref="c"/><target ref="c"/><label kind="synchronisation">a?</label><label kind="assignment">x = 0</label></transition>
		<transition><source ref="c"/><target ref="c"/><label kind="guard">x &gt; 1</label><label kind="synchronisation">b?</label></transition>
		<transition><source ref="c"/><target ref="&lt;b id='injected'&gt;"/><label kind="assignment">x = 0</label></transition>
	</template>
	<system>system P;</system>
</nta>
