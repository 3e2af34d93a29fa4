# Draws the chart in docs/performance.md from two runs of `./dev bench --json`, the second with --nvcc:
#   jq -rs -f bench/chart.jq clang.json nvcc.json > docs/performance.svg

def lead: [.speedup.intel, .speedup.pocl] | min;
def x: 260 + 110 * log2 | round;
def text($x; $y; $anchor): "<text x='\($x)' y='\($y)' text-anchor='\($anchor)'>\(@html)</text>";
def bar($y; $colour):
  "<rect x='\([x, (1 | x)] | min)' y='\($y)' width='\(x - (1 | x) | fabs)' height='6' fill='\($colour)'/>";

["#1f6fb2", "#e08a1e"] as $colours
| [.[].kernels] | transpose | sort_by(-(.[0] | lead)) as $rows
| (70 + 16 * ($rows | length)) as $bottom
| "<svg xmlns='http://www.w3.org/2000/svg' width='740' height='\($bottom + 10)' font-family='sans-serif' font-size='12'>",
  "<rect width='100%' height='100%' fill='white'/>",
  ("Speed over the faster of Intel's runtime and PoCL" | text(10; 20; "start")),
  (range(2) as $i
   | "<rect x='\(470 + 130 * $i)' y='11' width='10' height='10' fill='\($colours[$i])'/>",
     (["clang's PTX", "nvcc's PTX"][$i] | text(485 + 130 * $i; 20; "start"))),
  ((0.5, 1, 2, 4, 8, 16)
   | "<path d='M\(x) 56V\($bottom)' stroke='\(if . == 1 then "black" else "#ddd" end)'/>",
     (x as $x | "\(.)x" | text($x; 50; "middle"))),
  ($rows | to_entries[] | (64 + 16 * .key) as $y | .value
   | (.[0].name | text(140; $y + 10; "end")), (range(2) as $i | .[$i] | lead | bar($y + 6 * $i; $colours[$i]))),
  "</svg>"
