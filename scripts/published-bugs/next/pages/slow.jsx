export async function getServerSideProps() {
  await new Promise((resolve) => setTimeout(resolve, 2000));
  return { props: {} };
}

export default function Slow() {
  return <p>done</p>;
}
