"""Approximate nearest neighbours: faiss draws up a short list, and exact scores rank it."""

from typing import NamedTuple

import numpy as np

from ..core.compiled import kernel
from .exact import NO_ROW, QUERY_BLOCK, Neighbours, offer, search_exactly, share_queries, take_best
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
    codes: np.ndarray  # (rows, a byte for every two parts)

    def is_outgrown(self, row_count: int) -> bool:
        return _count_cells(row_count) > 1.5 * len(self.centroids)

    def keep(self, is_kept: np.ndarray) -> "Layout":
        is_kept = is_kept[: len(self.cells)]
        return self._replace(cells=self.cells[is_kept], codes=self.codes[is_kept])

    @on_own_thread
    def cover(self, vectors: np.ndarray) -> "Layout":
        """With a cell and a code for those of the vectors that come after its own rows."""
        if not len(added := vectors[len(self.cells) :]):
            return self
        quantizer = faiss.ProductQuantizer(len(self.rotation), len(self.codebook), _CODE_BITS)
        faiss.copy_array_to_vector(self.codebook.ravel(), quantizer.centroids)
        steps = np.array_split(added, len(added) // _ROTATED_ROWS + 1)
        codes = [quantizer.compute_codes(step @ self.rotation) for step in steps]
        cells = np.concatenate([self.cells, find_cells(added, self.centroids)])
        return self._replace(cells=cells, codes=np.concatenate([self.codes, *codes]))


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
    no_rows = np.empty(0, np.int64), np.empty((0, quantizer.code_size), np.uint8)
    return Layout(centroids, rotation, codebook, *no_rows)


@on_own_thread
def fit_centroids(sample: np.ndarray, count: int) -> np.ndarray:
    settings = {"niter": _CLUSTERING_STEPS, "spherical": True, "min_points_per_centroid": 1}
    clustering = faiss.Kmeans(sample.shape[1], count, **settings)
    clustering.train(sample)
    return clustering.centroids


def find_cells(vectors: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return search_exactly(vectors, centroids, 1).rows.ravel()


def list_members(cells: np.ndarray) -> list[np.ndarray]:
    """The rows of each cell."""
    return np.split(np.argsort(cells, kind="stable"), np.bincount(cells).cumsum()[:-1])


class Shortlister:
    """An inverted file of 4-bit product codes, which faiss scans in SIMD registers."""

    @on_own_thread
    def __init__(self, layout: Layout, vectors: np.ndarray) -> None:
        self.layout = layout = layout.cover(vectors)
        (cell_count, width), part_count = layout.centroids.shape, len(layout.codebook)
        self._router = faiss.IndexFlatIP(width)
        self._router.add(layout.centroids @ layout.rotation)
        plain = faiss.IndexIVFPQ(
            self._router, width, cell_count, part_count, _CODE_BITS, faiss.METRIC_INNER_PRODUCT
        )
        faiss.copy_array_to_vector(layout.codebook.ravel(), plain.pq.centroids)
        plain.by_residual, plain.is_trained, plain.ntotal = False, True, len(layout.cells)
        # Only the plain index takes rows whose cells and codes are known already.
        for cell, rows in enumerate(list_members(layout.cells)):
            codes = layout.codes[rows]
            plain.invlists.add_entries(cell, len(rows), faiss.swig_ptr(rows), faiss.swig_ptr(codes))
        self._lists = faiss.IndexIVFPQFastScan(plain)
        self._lists.orig_invlists = None

    def search(
        self,
        queries: np.ndarray,
        vectors: np.ndarray,
        k: int,
        *,
        probes: int,
        floors: np.ndarray | None = None,
    ) -> Neighbours:
        """The best k rows in the `probes` cells nearest to each query. One call at a time."""
        found = Neighbours.make_empty(len(queries), k, floors)
        removed = np.zeros(len(vectors), bool)
        list_length = max(MIN_LISTED, LISTED_PER_HIT * k)

        def search_batch(batch: slice) -> None:
            listed = self.list_rows(queries[batch], probes, list_length)
            rank_listed(queries[batch], vectors, listed, removed, *(part[batch] for part in found))

        share_queries(search_batch, len(queries), 8 * QUERY_BLOCK)
        return found

    def list_rows(self, queries: np.ndarray, probes: int, length: int) -> np.ndarray:
        """For each query, the rows in its nearest cells whose codes are closest to it."""
        self._lists.nprobe = probes = min(probes, len(self.layout.centroids))
        cells = take_best(queries @ self.layout.centroids.T, probes)
        queries = queries @ self.layout.rotation
        threads = faiss.omp_get_max_threads()
        faiss.omp_set_num_threads(1)  # This thread is one of several, and needs no pool.
        try:
            return self._lists.search_preassigned(queries, length, cells.rows, cells.scores)[1]
        finally:
            faiss.omp_set_num_threads(threads)


@kernel
def rank_listed(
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
