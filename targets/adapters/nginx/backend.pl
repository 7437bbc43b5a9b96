# The upstream. It is Perl because every Debian image has that already.
use strict;
use warnings;
use IO::Socket::INET;

my $listener = IO::Socket::INET->new(LocalAddr => '127.0.0.1:9000', Listen => 512, ReuseAddr => 1) or die $!;
exit if fork;
$SIG{CHLD} = 'IGNORE';
while (1) {
  my $client = $listener->accept or next;
  next if fork;
  my $head = do { local $/ = "\r\n\r\n"; <$client> } // exit;
  my ($path) = $head =~ /^\S+ ([^?\s]+)/ or exit;
  read $client, my $ignored, $1 if $head =~ /^content-length: *(\d+)/im;
  if ($path eq '/hang') {
    1 while <$client>;
    exit;
  }
  sleep 1 if $path eq '/slow';
  my ($chunk, $count) = $path eq '/download' ? ("\0" x 65536, 512) : ("ok\n", 1);
  printf $client "HTTP/1.1 200 OK\r\nContent-Length: %d\r\nConnection: close\r\n\r\n", $count * length $chunk;
  print $client $chunk for 1 .. $count;
  exit;
}
