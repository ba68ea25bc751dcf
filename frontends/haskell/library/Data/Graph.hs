-- Directed graphs as arrays of neighbours, and what depth-first search tells about them.
module Data.Graph
  ( Graph, Bounds, Edge, Vertex, Table, Tree (..), Forest, SCC (..)
  , graphFromEdges, graphFromEdges', buildG, vertices, edges, outdegree, indegree, transposeG
  , dfs, dff, topSort, reverseTopSort, components, scc, reachable, path
  , stronglyConnComp, stronglyConnCompR, flattenSCC, flattenSCCs
  ) where

import Data.Array
import qualified Data.IntSet as IntSet
import Data.List (sortBy)
import qualified Data.Map as Map
import Data.Maybe (mapMaybe)
import Data.Ord (comparing)
import Data.Tree

type Vertex = Int
type Table a = Array Vertex a
type Graph = Array Vertex [Vertex]
type Edge = (Vertex, Vertex)
type Bounds = (Vertex, Vertex)

data SCC vertex = AcyclicSCC vertex | CyclicSCC [vertex] deriving (Eq, Show, Read, Functor, Foldable, Traversable)

buildG :: Bounds -> [Edge] -> Graph
buildG limits list = accumArray (flip (:)) [] limits list

-- Vertices are numbered in the order of their keys. An edge to a key that no node has is left out.
graphFromEdges :: Ord key => [(node, key, [key])] -> (Graph, Vertex -> (node, key, [key]), key -> Maybe Vertex)
graphFromEdges nodes = (fmap (\(_, _, targets) -> mapMaybe vertexOf targets) table, (table !), vertexOf)
  where
    keyOf (_, key, _) = key
    table = listArray (0, length nodes - 1) (sortBy (comparing keyOf) nodes)
    numbers = Map.fromList [(keyOf node, vertex) | (vertex, node) <- assocs table]
    vertexOf key = Map.lookup key numbers

graphFromEdges' :: Ord key => [(node, key, [key])] -> (Graph, Vertex -> (node, key, [key]))
graphFromEdges' nodes = case graphFromEdges nodes of (graph, nodeOf, _) -> (graph, nodeOf)

vertices :: Graph -> [Vertex]
vertices graph = indices graph

edges :: Graph -> [Edge]
edges graph = [(from, to) | (from, targets) <- assocs graph, to <- targets]

outdegree, indegree :: Graph -> Array Vertex Int
outdegree graph = fmap length graph
indegree graph = outdegree (transposeG graph)

transposeG :: Graph -> Graph
transposeG graph = buildG (bounds graph) [(to, from) | (from, to) <- edges graph]

dfs :: Graph -> [Vertex] -> Forest Vertex
dfs graph roots = fst (search roots IntSet.empty)
  where
    search [] seen = ([], seen)
    search (vertex : later) seen
      | IntSet.member vertex seen = search later seen
      | otherwise = case search (graph ! vertex) (IntSet.insert vertex seen) of
          (below, inside) -> case search later inside of (beside, after) -> (Node vertex below : beside, after)

dff, components, scc :: Graph -> Forest Vertex
dff graph = dfs graph (vertices graph)
components graph = dff (buildG (bounds graph) (edges graph ++ [(to, from) | (from, to) <- edges graph]))
scc graph = dfs graph (topSort (transposeG graph))

topSort, reverseTopSort :: Graph -> [Vertex]
topSort graph = foldl finish [] (dff graph)
  where finish done (Node vertex below) = vertex : foldl finish done below
reverseTopSort graph = reverse (topSort graph)

reachable :: Graph -> Vertex -> [Vertex]
reachable graph vertex = concatMap flatten (dfs graph [vertex])

path :: Graph -> Vertex -> Vertex -> Bool
path graph from to = to `elem` reachable graph from

stronglyConnComp :: Ord key => [(node, key, [key])] -> [SCC node]
stronglyConnComp nodes = map (fmap (\(node, _, _) -> node)) (stronglyConnCompR nodes)

stronglyConnCompR :: Ord key => [(node, key, [key])] -> [SCC (node, key, [key])]
stronglyConnCompR nodes = map component (scc graph)
  where
    (graph, nodeOf) = graphFromEdges' nodes
    component (Node vertex []) | vertex `notElem` graph ! vertex = AcyclicSCC (nodeOf vertex)
    component tree = CyclicSCC (map nodeOf (flatten tree))

flattenSCC :: SCC vertex -> [vertex]
flattenSCC component = foldr (:) [] component

flattenSCCs :: [SCC vertex] -> [vertex]
flattenSCCs list = concatMap flattenSCC list
