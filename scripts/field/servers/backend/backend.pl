# The upstream of the proxies. It is Perl because every Debian image has that already.
use strict;
use warnings;
use IO::Socket::INET;

$SIG{CHLD} = 'IGNORE';
my $listener = IO::Socket::INET->new(LocalAddr => '127.0.0.1:9000', Listen => 128, ReuseAddr => 1) or die $!;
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
  sleep 2 if $path eq '/slow';
  my ($status, $body) = $path =~ m{^/(slow)?$} ? ('200 OK', "ok\n") : ('404 Not Found', "not found\n");
  printf $client "HTTP/1.1 %s\r\nContent-Length: %d\r\nConnection: close\r\n\r\n%s", $status, length $body, $body;
  exit;
}
