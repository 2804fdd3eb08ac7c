# Tables 1 to 4 of Melo and Ribeiro (2009), in order. For each controller: the discounted return, crashes, success rate
# and suboptimal moves of an episode, each as [mean, standard deviation] over 1,000 episodes.
- scenario: paper_room
  partition: hard
  abap: [[29.3, 5.17], [1.0, 0.98], [1.0], [10.7, 3.80]]
  central: [[32.8, 3.85], [1.6, 1.15], [1.0], [0.0, 0.0]]
  uncoordinated: [[24.5, 5.95], [3.5, 2.71], [1.0], [30.0, 4.07]]
- scenario: paper_room
  partition: soft
  abap: [[29.1, 4.02], [0.1, 0.30], [1.0], [17.0, 3.78]]
  central: [[30.2, 7.49], [0.0, 0.0], [1.0], [0.0, 0.0]]
  uncoordinated: [[17.4, 7.26], [3.5, 2.65], [0.97], [43.9, 4.89]]
- scenario: paper_corridor
  partition: hard
  abap: [[36.7, 4.50], [1.8, 1.28], [1.0], [0.01, 0.03]]
  central: [[36.8, 4.25], [1.8, 1.19], [1.0], [0.0, 0.0]]
  uncoordinated: [[30.1, 7.77], [2.5, 1.28], [1.0], [4.42, 1.59]]
- scenario: paper_corridor
  partition: soft
  abap: [[10.5, 13.60], [0.3, 0.45], [0.547], [0.0, 0.0]]
  central: [[10.8, 13.47], [0.3, 0.43], [0.557], [0.0, 0.0]]
  uncoordinated: [[5.1, 9.12], [0.3, 0.82], [0.411], [14.54, 17.28]]
