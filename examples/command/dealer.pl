# Deals the tasks round the machines. A program in any language can do the same:
# read a line of JSON, write a line of JSON, and flush.
use strict;
use JSON::PP;
$| = 1;

<STDIN>;
print encode_json({ protocol => 1 }), "\n";
while (<STDIN>) {
    my $etc = decode_json($_)->{instance}{etc};
    my $machines = @{ $etc->[0] };
    print encode_json({ plan => [ map { $_ % $machines } 0 .. $#$etc ] }), "\n";
}
