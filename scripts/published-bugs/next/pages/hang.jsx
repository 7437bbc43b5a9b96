export function getServerSideProps() {
  return new Promise(() => {});
}

export default function Hang() {
  return null;
}
