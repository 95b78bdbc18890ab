package segment

import (
	"math"
	"runtime"
	"slices"

	"provd/embedding"
)

const (
	// flatCodes is the number of codes up to which scanning all is as quick as choosing clusters.
	flatCodes = 1 << 14
	// Centroids are trained on a sample, briefly: they only steer the scan.
	trainingPerCluster = 32
	trainingRounds     = 4
	// probedClusters is how many clusters a search scans.
	probedClusters = 16
)

// vectors holds one code for each passage, grouped by nearest centroid, with the
// position of the passage's middle word.
type vectors struct {
	centroids     []embedding.Code
	clusterStarts []uint32
	codes         []embedding.Code
	codePositions []uint32
}

// cluster stores codes by cluster, and returns the original index of each stored code.
func (v *vectors) cluster(codes []embedding.Code) []uint32 {
	v.centroids = trainCentroids(codes)
	homes := make([]uint32, len(codes))
	cores := runtime.GOMAXPROCS(0)
	inParallel(cores, func(core int) {
		for i := core * len(codes) / cores; i < (core+1)*len(codes)/cores; i++ {
			homes[i] = uint32(embedding.Nearest(codes[i], v.centroids))
		}
	})
	v.clusterStarts = make([]uint32, len(v.centroids)+1)
	for _, home := range homes {
		v.clusterStarts[home+1]++
	}
	for c := range v.centroids {
		v.clusterStarts[c+1] += v.clusterStarts[c]
	}
	free := slices.Clone(v.clusterStarts)
	order := make([]uint32, len(codes))
	v.codes = make([]embedding.Code, len(codes))
	for i, home := range homes {
		v.codes[free[home]], order[free[home]] = codes[i], uint32(i)
		free[home]++
	}
	return order
}

// trainCentroids runs k-means in Hamming space, where a mean is a majority of bits.
func trainCentroids(codes []embedding.Code) []embedding.Code {
	if len(codes) <= flatCodes {
		return make([]embedding.Code, 1)
	}
	centroids := make([]embedding.Code, int(math.Sqrt(float64(len(codes)))))
	for c := range centroids {
		centroids[c] = codes[c*len(codes)/len(centroids)]
	}
	samples := trainingPerCluster * len(centroids)
	for range trainingRounds {
		leads := make([][embedding.Dim]int32, len(centroids))
		for i := range samples {
			code := codes[i*len(codes)/samples]
			lead := &leads[embedding.Nearest(code, centroids)]
			for d := range lead {
				lead[d] += int32(code[d/64]>>(d%64)&1)*2 - 1
			}
		}
		for c := range centroids {
			for d, lead := range &leads[c] {
				if lead != 0 {
					centroids[c][d/64] = centroids[c][d/64]&^(1<<(d%64)) | uint64(bit(lead > 0))<<(d%64)
				}
			}
		}
	}
	return centroids
}

// nearest offers the passages in the clusters nearest to a code, scored by the bits they share with it.
func (v *vectors) nearest(code embedding.Code, distances *[]uint16, best *podium, part int) {
	measure := func(codes []embedding.Code) []uint16 {
		*distances = slices.Grow((*distances)[:0], len(codes))[:len(codes)]
		embedding.Distances(code, codes, *distances)
		return *distances
	}
	clusters := newPodium(probedClusters)
	for c, distance := range measure(v.centroids) {
		clusters.offer(place{position: uint32(c), score: float32(embedding.Dim - distance)})
	}
	for _, cluster := range clusters.places {
		start, end := v.clusterStarts[cluster.position], v.clusterStarts[cluster.position+1]
		for i, distance := range measure(v.codes[start:end]) {
			if score := float32(embedding.Dim - distance); score > best.bar {
				best.offer(place{part: part, position: v.codePositions[int(start)+i], score: score})
			}
		}
	}
}
