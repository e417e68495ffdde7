"""Approximate nearest neighbours: faiss draws up a short list, and exact scores rank it."""

from typing import NamedTuple

import numpy as np

from ..core.compiled import kernel
from .exact import NO_ROW, QUERY_BLOCK, Neighbours, offer, search_exactly, share_queries
from .openmp import faiss, on_own_thread

MIN_LISTED = 96
LISTED_PER_HIT = 16

_CODE_BITS = 4
_ROTATED_ROWS = 1 << 16
_CODEBOOK_SAMPLE = 4000
_SAMPLE_ROWS_PER_CELL = 20
_CLUSTERING_STEPS = 5
# A row that misses by this much ends its list: the codes err by less, and the rest rank lower.
_HOPELESS_GAP = 0.25


class Layout(NamedTuple):
    """All that is costly to work out again, as plain arrays."""

    centroids: np.ndarray  # (cells, width), each of length 1
    rotation: np.ndarray  # (width, width): gives each part of a coded vector a like variance
    codebook: np.ndarray  # (parts of a vector, 16, width of a part)
    cells: np.ndarray  # (rows,)

    def is_outgrown(self, row_count: int) -> bool:
        return _count_cells(row_count) > 1.5 * len(self.centroids)


def _count_cells(row_count: int) -> int:
    return int(1.5 * row_count**0.5)


def fit_layout(vectors: np.ndarray) -> Layout:
    width, cell_count = vectors.shape[1], _count_cells(len(vectors))
    random = np.random.default_rng(0)
    order = random.permutation(len(vectors))
    centroids = fit_centroids(vectors[order[: cell_count * _SAMPLE_ROWS_PER_CELL]], cell_count)
    part_width = max(size for size in (1, 2, 3, 4) if width % size == 0)
    quantizer = faiss.ProductQuantizer(width, width // part_width, _CODE_BITS)
    quantizer.cp.niter, quantizer.cp.min_points_per_centroid = _CLUSTERING_STEPS, 1
    rotation = np.linalg.qr(random.standard_normal((width, width), np.float32)).Q
    on_own_thread(quantizer.train)(vectors[order[:_CODEBOOK_SAMPLE]] @ rotation)
    codebook = faiss.vector_to_array(quantizer.centroids).reshape(quantizer.M, -1, part_width)
    return Layout(centroids, rotation, codebook, _find_cells(vectors, centroids))


@on_own_thread
def fit_centroids(sample: np.ndarray, count: int) -> np.ndarray:
    settings = {"niter": _CLUSTERING_STEPS, "spherical": True, "min_points_per_centroid": 1}
    clustering = faiss.Kmeans(sample.shape[1], count, **settings)
    clustering.train(sample)
    return clustering.centroids


def _find_cells(vectors: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return search_exactly(vectors, centroids, 1).rows.ravel()


class Shortlister:
    """An inverted file of 4-bit product codes, which faiss scans in SIMD registers."""

    @on_own_thread
    def __init__(self, layout: Layout, vectors: np.ndarray) -> None:
        self.layout = layout
        (cell_count, width), part_count = layout.centroids.shape, len(layout.codebook)
        self._router = faiss.IndexFlatIP(width)
        self._router.add(layout.centroids @ layout.rotation)
        plain = faiss.IndexIVFPQ(
            self._router, width, cell_count, part_count, _CODE_BITS, faiss.METRIC_INNER_PRODUCT
        )
        faiss.copy_array_to_vector(layout.codebook.ravel(), plain.pq.centroids)
        plain.by_residual, plain.is_trained = False, True
        # Only the plain index takes rows whose cells are known already.
        for start in range(0, len(layout.cells), _ROTATED_ROWS):
            cells = layout.cells[start : start + _ROTATED_ROWS]
            rotated = vectors[start : start + len(cells)] @ layout.rotation
            plain.add_core(len(cells), faiss.swig_ptr(rotated), None, faiss.swig_ptr(cells))
        self._lists = faiss.IndexIVFPQFastScan(plain)
        self._lists.orig_invlists = None

    def __len__(self) -> int:
        return len(self.layout.cells)

    def extend(self, vectors: np.ndarray) -> None:
        on_own_thread(self._lists.add)(vectors @ self.layout.rotation)
        added = _find_cells(vectors, self.layout.centroids)
        self.layout = self.layout._replace(cells=np.concatenate([self.layout.cells, added]))

    def search(
        self,
        queries: np.ndarray,
        vectors: np.ndarray,
        k: int,
        *,
        probes: int,
        floors: np.ndarray | None = None,
        is_removed: np.ndarray | None = None,
    ) -> Neighbours:
        """The best k rows in the `probes` cells nearest to each query. One call at a time."""
        found = Neighbours.make_empty(len(queries), k, floors)
        removed = np.zeros(len(vectors), np.int64) if is_removed is None else is_removed
        self._lists.nprobe = probes = min(probes, len(self.layout.centroids))
        list_length = max(MIN_LISTED, LISTED_PER_HIT * k)

        def search_batch(batch: slice) -> None:
            cells = search_exactly(queries[batch], self.layout.centroids, probes)
            listed = self._list_rows(queries[batch] @ self.layout.rotation, cells, list_length)
            _rank_exactly(
                queries[batch], vectors, listed, removed, *(part[batch] for part in found)
            )

        share_queries(search_batch, len(queries), 8 * QUERY_BLOCK)
        return found

    def _list_rows(self, queries: np.ndarray, cells: Neighbours, length: int) -> np.ndarray:
        threads = faiss.omp_get_max_threads()
        faiss.omp_set_num_threads(1)  # This thread is one of several, and needs no pool.
        try:
            return self._lists.search_preassigned(queries, length, cells.rows, cells.scores)[1]
        finally:
            faiss.omp_set_num_threads(threads)


@kernel
def _rank_exactly(
    queries: np.ndarray,
    vectors: np.ndarray,
    listed: np.ndarray,
    is_removed: np.ndarray,
    rows: np.ndarray,
    scores: np.ndarray,
) -> None:
    for query in range(len(queries)):
        for row in listed[query]:
            if row == NO_ROW or is_removed[row]:
                continue
            score = np.float32(0)
            for column in range(vectors.shape[1]):
                score += queries[query, column] * vectors[row, column]
            if score < scores[query, -1] - _HOPELESS_GAP:
                break
            offer(rows, scores, query, row, score)
