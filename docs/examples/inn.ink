VAR gold = 5
Mira: You look tired.
-> offer
== offer
Mira: A room is 3 gold, and you have {gold}.
+ {gold >= 3} [Take it]
    ~ gold -= 3
    You sleep until noon.
    -> offer
+ [Leave]
    Mira: Safe roads.
    -> END
