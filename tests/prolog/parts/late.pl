:- module(late, [late/1]).

late(arrived).
